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
    ``training_views`` keeps only so many of a part's training patches, and the same share of the clutter's.
    The test patches stay, as a learning curve needs.
    """

    trials: int = 25
    views: int = VIEWS
    clutter: int | None = None
    seed: int = 0
    clutter_ratio: float = field(default=5, kw_only=True)
    training_views: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        check_settings(self, trials=at_least(1), views=at_least(3), seed=at_least(0))
        check_settings(self, clutter=or_none(at_least(3)), clutter_ratio=POSITIVE)
        check_settings(self, training_views=or_none(at_least(2)))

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
            yield self._joined(
                {
                    name: np.split(random.permutation(rows), np.cumsum(sizes[name]))
                    for name, rows in classes.items()
                }
            )

    def _joined(self, sides: dict[str, list[np.ndarray]]) -> Sides:
        """One trial, from each class's rows to train and to test on."""
        usual = _quartered(self.views)[0]
        most = self.training_views or usual
        training = []
        for name, (rows, *_) in sides.items():
            training.append(rows[: max(2, round(len(rows) * most / usual)) if name == CLUTTER else most])
        return np.concatenate(training), np.concatenate([side[1] for side in sides.values()])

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
                sides = {}
                for name, (training, testing) in pools.items():
                    trained, tried = most.get(name, _quartered(self.views))
                    if len(training[:trained]) >= 2 and len(testing):
                        sides[name] = [training[:trained], testing[:tried]]
                if len(sides) >= 2:
                    break
            else:
                raise ValueError("too few photos to split by blocks: no part is seen on both sides")
            yield self._joined(sides)
