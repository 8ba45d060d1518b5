"""Where an object stands in a photo.

Points are complex numbers, x + iy, so that to rotate and resize is to multiply. NaN is a part with no place.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Pose:
    """Carries points from the common frame into a photo: mirror if ``mirrored``, rotate and resize, shift."""

    centre: complex
    factor: complex = 1
    mirrored: bool = False
    stretch: complex = 0

    def _mirror(self, points: np.ndarray) -> np.ndarray:
        return -np.conj(points) if self.mirrored else points

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self.centre + self.factor * self._mirror(points + self.stretch * np.conj(points))

    def undo(self, points: np.ndarray) -> np.ndarray:
        """From the photo back into the frame."""
        stretched = self._mirror((points - self.centre) / self.factor)
        return (stretched - self.stretch * np.conj(stretched)) / (1 - abs(self.stretch) ** 2)

    def moved(self, shift: complex = 0, angle: float = 0, log_scale: float = 0) -> Pose:
        """Shifted within the frame, rotated by radians, and resized."""
        return Pose(
            complex(self(np.array(shift))), self.factor * np.exp(log_scale + 1j * angle), self.mirrored
        )


@dataclass(frozen=True)
class Grid:
    """Points ``step`` apart in the frame, in (rows, columns) from an ``origin``."""

    origin: complex
    step: float
    shape: tuple[int, ...]

    @classmethod
    def around(cls, points: np.ndarray, margin: float, step: float) -> Self:
        """The grid that covers some points, with a margin."""
        xy = np.array([points.real, points.imag])[:, np.isfinite(points)]
        columns, rows = np.ceil((np.ptp(xy, axis=1) + 2 * margin) / step - 1e-6).astype(int) + 1
        return cls(complex(*xy.min(axis=1) - margin), step, (rows, columns))

    @property
    def points(self) -> np.ndarray:
        """(rows, columns), as x + iy."""
        rows, columns = np.indices(self.shape, sparse=True)
        return self.origin + self.step * (columns + 1j * rows)

    @property
    def corners(self) -> np.ndarray:
        """The first point and the last."""
        return self.origin + self.step * np.array([0, complex(*self.shape[::-1]) - 1 - 1j])

    def nearest(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and the columns nearest to some points."""
        steps = np.round((points - self.origin) / self.step)
        rows = steps.imag.astype(int).clip(0, self.shape[0] - 1)
        columns = steps.real.astype(int).clip(0, self.shape[1] - 1)
        return rows, columns


@dataclass(frozen=True)
class Candidate:
    """A possible object: where it puts the ``parts`` of its kind in the photo, and what each stage found."""

    pose: Pose
    parts: np.ndarray  # which of all the detector's, as booleans
    points: np.ndarray
    size: float  # the distance across it
    region: np.ndarray  # two corners, in the frame, between which its parts may lie
    score: float
    evidence: np.ndarray | float = 0  # for each part
