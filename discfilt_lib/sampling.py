"""Thin a long list, without chance."""

from collections.abc import Sequence


def evenly[Item](items: Sequence[Item], count: int | None, offset: float = 0) -> list[Item]:
    """At most ``count`` items, evenly spaced, starting ``offset`` of a step in. With None, all of them."""
    if count is None or len(items) <= count:
        return list(items)
    return [items[int((k + offset) * len(items) // count)] for k in range(count)]
