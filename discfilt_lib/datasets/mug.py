"""A synthetic stand-in for the paper's lost photos: a patterned mug, rendered to its set-up."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.spatial.transform import Rotation
from skimage import data

from ..hashing import file_hash, value_hash
from .cache import cache_folder, filling
from .mug_model import HANDLE_THICKNESS, MOTIFS, landmarks, paint, trace

WIDTH = 400
HEIGHT = 300
VIEWS = 60
ON_GREY = 12
IN_FIXED_CLUTTER = 12
FACING = 0.2  # least cosine between a part's normal and the line of sight
PHOTOS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket", "text")


def _clutter(photos: list[Image.Image], random: np.random.Generator) -> Image.Image:
    """Pieces cut from real photos, strewn over a table."""
    scene = Image.new("RGB", (WIDTH, HEIGHT), (120, 116, 110))
    for _ in range(30):
        photo = photos[random.integers(len(photos))]
        size = random.integers(60, 160, 2)
        corner = random.integers(0, np.subtract(photo.size, size))
        place = random.integers(-50, (WIDTH - 40, HEIGHT - 40))
        scene.paste(photo.crop(tuple(np.r_[corner, corner + size].tolist())), tuple(place.tolist()))
    return scene


def _render(folder: Path, light: float, noise: float, pose: float, seed: int) -> None:
    texture = paint(np.random.default_rng(0))  # always the same mug
    photos = [Image.fromarray(getattr(data, name)()).convert("RGB") for name in PHOTOS]
    random = np.random.default_rng(seed)
    fixed = _clutter(photos, random)
    names, points, outward = landmarks()
    rows = []
    for view in range(VIEWS):
        scene = fixed if view < ON_GREY + IN_FIXED_CLUTTER else _clutter(photos, random)
        picture = np.asarray(scene, np.float32) / 255
        if view < ON_GREY:
            picture[:] = 0.5
        tilt, roll, zoom, gain, lamp_x, lamp_y = random.uniform(-1, 1, 6)
        spin = 6 * (view * 23 % VIEWS)  # each group of views goes all the way round
        turn = Rotation.from_euler("yxz", (spin, 18 + 4 * pose * tilt, 5 * pose * roll), degrees=True)
        to_camera = turn.as_matrix()
        scale = 1.06 ** (pose * zoom)
        centre = (WIDTH / 2, HEIGHT / 2) + random.uniform(-1, 1, 2) * (35, 15)
        grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
        region = (np.abs(grid - centre) < 125 * scale).all(axis=2)
        origins = (grid[region] - centre) / scale @ to_camera[:2]
        depth, normals, colours = trace(origins, to_camera[2], texture)
        lamp = np.array([0.5 * light * lamp_x - 0.3, 0.3 * light * lamp_y - 0.4, -1]) @ to_camera
        shade = 0.45 + 0.55 * (normals @ lamp / np.linalg.norm(lamp)).clip(0)
        picture[region] = np.where(np.isfinite(depth)[:, None], colours * shade[:, None], picture[region])
        picture *= 0.9 * 1.15 ** (light * gain)
        picture += 0.01 * noise * random.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        name = f"view{view:02d}.ppm"
        Image.fromarray((255 * picture.clip(0, 1)).round().astype(np.uint8)).save(folder / name)
        seen = points @ to_camera.T
        first_surface = trace(points - seen[:, 2:] * to_camera[2], to_camera[2], texture)[0]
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
    code = [file_hash(path) for path in sorted(Path(__file__).parent.glob("mug*.py"))]
    folder = cache_folder() / "mug" / value_hash((code, float(light), float(noise), float(pose), seed))[:16]
    if not (seal := folder / "checksums").is_file() or seal.read_bytes() != _digest(folder):
        with filling(folder) as scratch:
            _render(scratch, light, noise, pose, seed)
            (scratch / seal.name).write_bytes(_digest(scratch))
            for path in scratch.iterdir():
                path.replace(folder / path.name)
    return folder / "labels.csv"
