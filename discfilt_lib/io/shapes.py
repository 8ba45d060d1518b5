"""The centre of a shape that was drawn, and the rectangle round it. Points are complex numbers, x + iy."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Outline:
    """A rectangle: its centre, its width + i height, and the direction in which its width runs."""

    centre: complex
    size: complex
    direction: complex

    @property
    def longer_side(self) -> float:
        return max(self.size.real, self.size.imag)

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Which points lie inside, or within half a pixel of an edge."""
        across = 2 * (points - self.centre) / self.direction
        return (abs(across.real) <= self.size.real + 1) & (abs(across.imag) <= self.size.imag + 1)


def outline_of(kind: str, points: np.ndarray, rotation: float) -> tuple[complex, Outline]:
    """A shape's centre and outline. It is rotated about its centre by so many degrees, clockwise."""
    if kind == "circle":  # its centre, then a point on it
        points = points[0] + abs(points[1] - points[0]) * np.array([-1 - 1j, 1 + 1j])
    has_four_corners = kind == "rectangle" and len(points) == 4
    direction = np.exp(1j * np.angle(points[1] - points[0])) if has_four_corners else 1
    upright = points / direction
    size = complex(np.ptp(upright.real), np.ptp(upright.imag))
    centre = (complex(upright.real.min(), upright.imag.min()) + size / 2) * direction
    outline = Outline(centre, size, direction * np.exp(1j * np.radians(rotation)))
    following = np.roll(points, -1)
    areas = (points.conj() * following).imag
    if kind == "polygon" and abs(areas.sum()) > 1e-9:
        centre = areas @ (points + following) / (3 * areas.sum())  # of its area
    return centre, outline
