"""Ways to divide patches between training and testing, as scikit-learn splitters."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..checks import (
    POSITIVE,
    at_least,
    check_settings,
    or_none,
)
from ..io.marks import CLUTTER
from ..twins import smaller_side
from .patches import photo_numbers

Sides = tuple[np.ndarray, np.ndarray]  # the indices that train, and those that test


VIEWS = 20  # of each part, in the paper


def _quartered(total: int) -> tuple[int, int]:
    tested = max(1, int(total / 4 + 0.49))
    return total - tested, tested


@dataclass
class PaperSplit:
    """The paper's trial: some views of each part and some clutter, a quarter of each kept for testing.

    A class with fewer patches than asked for gives all that it has, in the same proportions. Unless
    ``clutter`` fixes its number, clutter is ``clutter_ratio`` times 20 patches at 20 views, and keeps that
    share of the patches at any other number. So more views change what is learned, and not the test's mix.
    """

    trials: int = 25
    views: int = VIEWS
    clutter: int | None = None
    seed: int = 0
    clutter_ratio: float = field(default=5, kw_only=True)

    def __post_init__(self) -> None:
        check_settings(self, trials=at_least(1), views=at_least(3), seed=at_least(0))
        check_settings(self, clutter=or_none(at_least(3)), clutter_ratio=POSITIVE)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.trials

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Sides]:
        """Yield each trial's (training, test) indices."""
        classes = {name: np.flatnonzero(np.asarray(y) == name) for name in np.unique(y)}
        sizes = {name: _quartered(min(len(rows), self.views)) for name, rows in classes.items()}
        if CLUTTER in classes:
            have = np.array([_quartered(len(rows)) for name, rows in classes.items() if name != CLUTTER])
            sizes[CLUTTER] = self._clutter(have, len(classes[CLUTTER]))
        for trial in range(self.trials):
            random = np.random.default_rng([self.seed, trial])
            sides = [
                np.split(random.permutation(rows), np.cumsum(sizes[name])) for name, rows in classes.items()
            ]
            yield np.concatenate([side[0] for side in sides]), np.concatenate([side[1] for side in sides])

    def _clutter(self, have: np.ndarray, pool: int) -> tuple[int, int]:
        """The clutter to train and test on, given the (parts, 2) views that each side could draw."""
        usual = _quartered(min(pool, self.clutter or max(3, round(VIEWS * self.clutter_ratio))))
        if self.clutter or not len(have):
            return usual
        drawn, papers = (np.minimum(have, _quartered(views)).sum(axis=0) for views in (self.views, VIEWS))
        trained, tested = np.rint(usual * drawn / papers.clip(1)).astype(int).clip((2, 1))
        return min(trained, pool - min(tested, pool // 2)), min(tested, pool // 2)


def reserved_photos(count: int, block: int = 10, offset: int = 0) -> np.ndarray:
    """Which of ``count`` consecutive photos fall in every fourth block. Few photos get shorter blocks."""
    block = max(1, min(block, count // 8))
    return (np.arange(count) + offset) // block % min(4, max(count, 2)) == 1


@dataclass
class BlockSplit(PaperSplit):
    """As `PaperSplit`, but whole blocks of consecutive photos go to one side before patches are drawn.

    ``groups`` numbers or names each patch's photo; give `Parts.groups`, in which near twins count as one.
    A class without two views for training and one for testing is left out of that trial.
    """

    block: int = 10

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Sides]:
        """Yield each trial's (training, test) indices."""
        if groups is None:
            raise ValueError("a split by blocks needs each patch's photo: pass groups=parts.groups")
        check_settings(self, block=at_least(1))
        labels = np.asarray(y)
        photos = photo_numbers(groups)
        for trial in range(self.trials):
            random = np.random.default_rng([self.seed, trial])
            for offset in random.permutation(4 * self.block).tolist():
                tested = smaller_side(reserved_photos(photos.max() + 1, self.block, offset)[photos])
                pools = {
                    name: [
                        random.permutation(np.flatnonzero((labels == name) & side))
                        for side in (~tested, tested)
                    ]
                    for name in np.unique(labels)
                }
                have = np.array([list(map(len, pool)) for name, pool in pools.items() if name != CLUTTER])
                most = {CLUTTER: self._clutter(have, sys.maxsize)}
                drawn = (zip(pool, most.get(name, _quartered(self.views))) for name, pool in pools.items())
                sides = [[rows[:count] for rows, count in pairs] for pairs in drawn]
                sides = [side for side in sides if len(side[0]) >= 2 and len(side[1])]
                if len(sides) >= 2:
                    break
            else:
                raise ValueError("too few photos to split by blocks: no part is seen on both sides")
            yield np.concatenate([side[0] for side in sides]), np.concatenate([side[1] for side in sides])
