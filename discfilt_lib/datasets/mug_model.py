"""The synthetic mug itself: its paintwork, its shape and its parts."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

RADIUS = 66.0  # in pixels, at the usual distance
HALF_HEIGHT = 76.0
HANDLE_RADIUS = 40.0
HANDLE_THICKNESS = 8.0
TEXTURE = (1024, 376)  # once round the mug, and top to bottom
SHAPES = ("star", "ring", "cross", "triangle", "bars", "disc", "diamond", "dots")


@dataclass(frozen=True)
class Motif:
    """A design painted on the mug, at an angle round it and a height down from its middle."""

    name: str
    angle: float
    height: float


MOTIFS = [
    Motif(f"{row} {SHAPES[(k + shift) % 8]}", 2 * np.pi * (k + 0.5) / 8, height)
    for row, height, shift in (("upper", -36.0, 0), ("lower", 32.0, 3))
    for k in range(8)
]


def paint(random: np.random.Generator) -> np.ndarray:
    """The mug's side, unrolled: a vine of random strokes, with dark motifs above and pale ones below."""
    picture = Image.new("RGB", TEXTURE, (232, 226, 208))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 196, TEXTURE[0], 346), (52, 84, 140))
    for _ in range(170):
        start = random.uniform((0, 0), TEXTURE)
        stroke = start + random.normal(0, 13, (3, 2)).cumsum(axis=0)
        pen.line(stroke.ravel().tolist(), tuple(random.integers(70, 200, 3).tolist()), 4)
    for motif in MOTIFS:
        centre = np.multiply((motif.angle / (2 * np.pi), (motif.height / HALF_HEIGHT + 1) / 2), TEXTURE)
        ink = (150, 36, 40) if motif.height < 0 else (244, 214, 120)
        _draw_shape(pen, motif.name.split()[1], centre, ink)
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(1.2)), np.float32) / 255


def _draw_shape(pen: ImageDraw.ImageDraw, shape: str, centre: np.ndarray, ink: tuple[int, int, int]) -> None:
    def polygon(radii: list[int]) -> None:
        turns = 2 * np.pi * np.arange(len(radii)) / len(radii)
        directions = np.array([np.sin(turns), -np.cos(turns)])
        corners = centre + (directions * radii).T
        pen.polygon(corners.ravel().tolist(), ink)

    def box(dx: int, dy: int, half_width: int, half_height: int) -> list[float]:
        return (np.tile(centre + (dx, dy), 2) + (-half_width, -half_height, half_width, half_height)).tolist()

    if radii := {"star": [34, 13] * 5, "triangle": [32] * 3, "diamond": [31] * 4, "disc": [21] * 24}.get(
        shape
    ):
        polygon(radii)
    if shape == "ring":
        pen.ellipse(box(0, 0, 28, 28), None, ink, 10)
    bars = {
        "cross": [(0, 0, 28, 7), (0, 0, 7, 28)],
        "bars": [(0, dy, 27, 5) for dy in (-20, 0, 20)],
        "dots": [(dx, dy, 9, 9) for dx in (-16, 16) for dy in (-16, 16)],
    }
    for bar in bars.get(shape, []):
        pen.rounded_rectangle(box(*bar), 5, ink)


def _handle(turns: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [0 * turns, HANDLE_RADIUS * np.sin(turns), -RADIUS - HANDLE_RADIUS * np.cos(turns)]
    )


def _squared(rows: np.ndarray) -> np.ndarray:
    return np.sum(rows**2, axis=1)


def trace(origins: np.ndarray, ray: np.ndarray, texture: np.ndarray) -> tuple[np.ndarray, ...]:
    """Depth, normal and colour where parallel rays meet the mug. Its axis is y, which points down."""
    flat = origins[:, ::2]
    sideways = ray[::2]
    middle = -(flat @ sideways) / (sideways @ sideways)
    gap = middle**2 - (_squared(flat) - RADIUS**2) / (sideways @ sideways)
    half = np.sqrt(gap.clip(0))
    near_height, far_height = (origins[:, 1] + (middle + sign * half) * ray[1] for sign in (-1, 1))
    outside = (gap > 0) & (np.abs(near_height) < HALF_HEIGHT)
    inside = (gap > 0) & ~outside & (np.abs(far_height) < HALF_HEIGHT)
    depth = np.select([outside, inside], [middle - half, middle + half], np.inf)
    points = origins + np.where(outside, middle - half, middle + half)[:, None] * ray
    normals = points * (1, 0, 1) / np.where(outside, RADIUS, -RADIUS)[:, None]
    x, y, z = points.T
    around = np.arctan2(x, -z) / (2 * np.pi) % 1
    down = (y / HALF_HEIGHT + 1) / 2
    columns = np.rint(around * (TEXTURE[0] - 1))
    rows = np.rint(down * (TEXTURE[1] - 1)).clip(0, TEXTURE[1] - 1)
    colours = np.where(outside[:, None], texture[rows.astype(int), columns.astype(int)], 0.7)
    # The handle is a chain of overlapping beads.
    beads = _handle(np.linspace(-np.pi / 2, np.pi / 2, 60))
    to_hub = origins - (0, 0, -RADIUS - HANDLE_RADIUS / 2)
    off_hub = _squared(to_hub) - (to_hub @ ray) ** 2
    close = np.flatnonzero(off_hub < (1.4 * HANDLE_RADIUS) ** 2)
    along = beads @ ray - (origins[close] @ ray)[:, None]
    apart = _squared(origins[close])[:, None] - 2 * origins[close] @ beads.T + _squared(beads)
    room = HANDLE_THICKNESS**2 - apart + along**2
    hits = np.where(room > 0, along - np.sqrt(room.clip(0)), np.inf)
    front = (hits.min(axis=1) < depth[close]) & ~inside[close]
    pixels = close[front]
    bead = hits.argmin(axis=1)[front]
    depth[pixels] = hits.min(axis=1)[front]
    colours[pixels] = (0.9, 0.88, 0.8)
    normals[pixels] = (origins[pixels] + depth[pixels, None] * ray - beads[bead]) / HANDLE_THICKNESS
    return depth, normals, colours


def landmarks() -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each part's name, position and outward normal."""
    normals = np.array([(np.sin(motif.angle), 0, -np.cos(motif.angle)) for motif in MOTIFS])
    points = RADIUS * normals + [(0, motif.height, 0) for motif in MOTIFS]
    names = [motif.name for motif in MOTIFS] + ["handle top", "handle bottom"]
    return names, np.vstack([points, _handle(np.array([-0.8, 0.8]))]), np.vstack([normals, [(0, 0, -1)] * 2])
