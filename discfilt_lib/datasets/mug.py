"""A synthetic stand-in for the paper's lost photos: a patterned mug, rendered to its set-up."""

import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFilter
from scipy.spatial.transform import Rotation
from skimage import data

from .cache import cache_folder, filling

WIDTH, HEIGHT, VIEWS, ON_GREY, IN_FIXED_CLUTTER = 400, 300, 60, 12, 12
RADIUS, HALF_HEIGHT = 66.0, 76.0  # in pixels, at the usual distance
HANDLE_RADIUS, HANDLE_THICKNESS = 40.0, 8.0
TEXTURE = (1024, 376)  # once round the mug, and top to bottom
FACING = 0.2  # least cosine between a part's normal and the line of sight
SHAPES = ("star", "ring", "cross", "triangle", "bars", "disc", "diamond", "dots")
PHOTOS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket", "text")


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


def _paint(random: np.random.Generator) -> np.ndarray:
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
        pen.polygon((centre + np.multiply(radii, [np.sin(turns), -np.cos(turns)]).T).ravel().tolist(), ink)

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


def _clutter(photos: list[Image.Image], random: np.random.Generator) -> Image.Image:
    """Pieces cut from real photos, strewn over a table."""
    scene = Image.new("RGB", (WIDTH, HEIGHT), (120, 116, 110))
    for _ in range(30):
        photo, size = photos[random.integers(len(photos))], random.integers(60, 160, 2)
        corner = random.integers(0, np.subtract(photo.size, size))
        place = random.integers(-50, (WIDTH - 40, HEIGHT - 40))
        scene.paste(photo.crop(tuple(np.r_[corner, corner + size].tolist())), tuple(place.tolist()))
    return scene


def _handle(turns: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [0 * turns, HANDLE_RADIUS * np.sin(turns), -RADIUS - HANDLE_RADIUS * np.cos(turns)]
    )


def _trace(origins: np.ndarray, ray: np.ndarray, texture: np.ndarray) -> tuple[np.ndarray, ...]:
    """Depth, normal and colour where parallel rays meet the mug. Its axis is y, which points down."""
    flat, sideways = origins[:, ::2], ray[::2]
    middle = -(flat @ sideways) / (sideways @ sideways)
    gap = middle**2 - (np.sum(flat**2, axis=1) - RADIUS**2) / (sideways @ sideways)
    half = np.sqrt(gap.clip(0))
    near_height, far_height = (origins[:, 1] + (middle + sign * half) * ray[1] for sign in (-1, 1))
    outside = (gap > 0) & (np.abs(near_height) < HALF_HEIGHT)
    inside = (gap > 0) & ~outside & (np.abs(far_height) < HALF_HEIGHT)
    depth = np.select([outside, inside], [middle - half, middle + half], np.inf)
    points = origins + np.where(outside, middle - half, middle + half)[:, None] * ray
    normals = points * (1, 0, 1) / np.where(outside, RADIUS, -RADIUS)[:, None]
    columns = (np.arctan2(points[:, 0], -points[:, 2]) / (2 * np.pi) % 1 * (TEXTURE[0] - 1)).round()
    rows = ((points[:, 1] / HALF_HEIGHT + 1) / 2 * (TEXTURE[1] - 1)).round().clip(0, TEXTURE[1] - 1)
    colours = np.where(outside[:, None], texture[rows.astype(int), columns.astype(int)], 0.7)
    # The handle is a chain of overlapping beads.
    beads = _handle(np.linspace(-np.pi / 2, np.pi / 2, 60))
    to_hub = origins - (0, 0, -RADIUS - HANDLE_RADIUS / 2)
    close = np.flatnonzero(np.sum(to_hub**2, axis=1) - (to_hub @ ray) ** 2 < (1.4 * HANDLE_RADIUS) ** 2)
    along = beads @ ray - (origins[close] @ ray)[:, None]
    apart = np.sum(origins[close] ** 2, 1)[:, None] - 2 * origins[close] @ beads.T + np.sum(beads**2, 1)
    room = HANDLE_THICKNESS**2 - apart + along**2
    hits = np.where(room > 0, along - np.sqrt(room.clip(0)), np.inf)
    front = (hits.min(axis=1) < depth[close]) & ~inside[close]
    pixels, bead = close[front], hits.argmin(axis=1)[front]
    depth[pixels], colours[pixels] = hits.min(axis=1)[front], (0.9, 0.88, 0.8)
    normals[pixels] = (origins[pixels] + depth[pixels, None] * ray - beads[bead]) / HANDLE_THICKNESS
    return depth, normals, colours


def _landmarks() -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each part's name, position and outward normal."""
    normals = np.array([(np.sin(motif.angle), 0, -np.cos(motif.angle)) for motif in MOTIFS])
    points = RADIUS * normals + [(0, motif.height, 0) for motif in MOTIFS]
    names = [motif.name for motif in MOTIFS] + ["handle top", "handle bottom"]
    return names, np.vstack([points, _handle(np.array([-0.8, 0.8]))]), np.vstack([normals, [(0, 0, -1)] * 2])


def _render(folder: Path, light: float, noise: float, pose: float, seed: int) -> None:
    texture = _paint(np.random.default_rng(0))  # always the same mug
    photos = [Image.fromarray(getattr(data, name)()).convert("RGB") for name in PHOTOS]
    random = np.random.default_rng(seed)
    fixed, (names, points, outward), rows = _clutter(photos, random), _landmarks(), []
    for view in range(VIEWS):
        scene = fixed if view < ON_GREY + IN_FIXED_CLUTTER else _clutter(photos, random)
        picture = np.asarray(scene, np.float32) / 255
        if view < ON_GREY:
            picture[:] = 0.5
        tilt, roll, zoom, gain, lamp_x, lamp_y = random.uniform(-1, 1, 6)
        spin = 6 * (view * 23 % VIEWS)  # each group of views goes all the way round
        turn = Rotation.from_euler("yxz", (spin, 18 + 4 * pose * tilt, 5 * pose * roll), degrees=True)
        to_camera, scale = turn.as_matrix(), 1.06 ** (pose * zoom)
        centre = (WIDTH / 2, HEIGHT / 2) + random.uniform(-1, 1, 2) * (35, 15)
        grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
        region = (np.abs(grid - centre) < 125 * scale).all(axis=2)
        origins = (grid[region] - centre) / scale @ to_camera[:2]
        depth, normals, colours = _trace(origins, to_camera[2], texture)
        lamp = np.array([0.5 * light * lamp_x - 0.3, 0.3 * light * lamp_y - 0.4, -1]) @ to_camera
        shade = 0.45 + 0.55 * (normals @ lamp / np.linalg.norm(lamp)).clip(0)
        picture[region] = np.where(np.isfinite(depth)[:, None], colours * shade[:, None], picture[region])
        picture *= 0.9 * 1.15 ** (light * gain)
        picture += 0.01 * noise * random.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        name = f"view{view:02d}.ppm"
        Image.fromarray((255 * picture.clip(0, 1)).round().astype(np.uint8)).save(folder / name)
        seen = points @ to_camera.T
        first_surface = _trace(points - seen[:, 2:] * to_camera[2], to_camera[2], texture)[0]
        least_facing = np.r_[[FACING] * len(MOTIFS), -1, -1]  # the handle shows from every side
        visible = (-outward @ to_camera[2] > least_facing) & (
            first_surface > seen[:, 2] - HANDLE_THICKNESS - 4
        )
        rows += [(name, *row) for row in zip(names, *(seen[:, :2] * scale + centre).T, visible.astype(int))]
    table = pd.DataFrame(rows, columns=["image", "part", "x", "y", "visible"])
    table.to_csv(folder / "labels.csv", index=False, float_format="%.1f")


def _digest(folder: Path) -> bytes:
    """A checksum of the views and their labels, which tells a whole rendering from a damaged one."""
    files = sorted([*folder.glob("view*.ppm"), *folder.glob("labels.csv")])
    return b" ".join(b"%x" % zlib.crc32(path.read_bytes()) for path in files)


def render_mug(light: float = 1.0, noise: float = 1.0, pose: float = 1.0, seed: int = 0) -> Path:
    """Render 60 synthetic views into the data cache, once, and return their label file for `load_parts`.

    Twelve views are on grey, twelve in fixed clutter and the rest in rearranged clutter.

    Parameters
    ----------
    light
        Scales the changes of exposure (±15%) and of the lamp's direction. From 0 to 20.
    noise
        Scales the sensor noise, whose deviation is 1% of white. From 0 to 50.
    pose
        Scales the changes of size (±6%), roll (±5°) and elevation (±4°). From 0 to 6.
    seed
        Seeds the views and the clutter.
    """
    for name, value, most in (("light", light, 20), ("noise", noise, 50), ("pose", pose, 6)):
        if not 0 <= value <= most:
            raise ValueError(f"{name} must be from 0 to {most}, got {value}")
    recipe = Path(__file__).read_bytes() + repr((float(light), float(noise), float(pose), seed)).encode()
    folder = cache_folder() / "mug" / hashlib.sha256(recipe).hexdigest()[:16]
    if not (seal := folder / "checksums").is_file() or seal.read_bytes() != _digest(folder):
        with filling(folder) as scratch:
            _render(scratch, light, noise, pose, seed)
            (scratch / seal.name).write_bytes(_digest(scratch))
            for path in scratch.iterdir():
                path.replace(folder / path.name)
    return folder / "labels.csv"
