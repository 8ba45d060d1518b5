"""LINEMOD-Occluded: photos of eight objects in clutter, with their meshes and poses."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import ndimage

from .cache import fetch

OBJECTS = {1: "ape", 5: "can", 6: "cat", 8: "drill", 9: "duck", 10: "egg box", 11: "glue", 12: "hole punch"}
SHAPE = (480, 640)


@dataclass(frozen=True)
class Mesh:
    """An object's vertices: (V, 3) positions in millimetres, unit normals and colours in [0, 1]."""

    points: np.ndarray
    normals: np.ndarray
    colours: np.ndarray


@dataclass(frozen=True)
class Frame:
    """One photo, and each object's (rotation, translation) from its mesh to the camera."""

    image: Path
    poses: dict[int, tuple[np.ndarray, np.ndarray]]


class Linemod:
    """The sequence, fetched on first use."""

    def __init__(self) -> None:
        self.folder = fetch("linemod")
        self.camera = json.loads((self.folder / "camera.json").read_text())
        self.frames = [
            Frame(
                self.folder / "rgb" / f"{int(number):06d}.png",
                {p["obj_id"]: (np.reshape(p["cam_R_m2c"], (3, 3)), np.array(p["cam_t_m2c"])) for p in poses},
            )
            for number, poses in json.loads((self.folder / "scene_gt.json").read_text()).items()
        ]

    @cached_property
    def meshes(self) -> dict[int, Mesh]:
        """Each object's mesh, by its number in `OBJECTS`."""
        return {number: _read_mesh(self.folder / "models" / f"obj_{number:06d}.ply") for number in OBJECTS}

    def project(self, points: np.ndarray, frame: Frame, number: int) -> tuple[np.ndarray, np.ndarray]:
        """The (N, 2) pixel positions, as (x, y), and (N,) depths of points on object ``number``."""
        rotation, translation = frame.poses[number]
        seen = points @ rotation.T + translation
        focal = (self.camera["fx"], self.camera["fy"])
        centre = (self.camera["cx"], self.camera["cy"])
        return seen[:, :2] / seen[:, 2:] * focal + centre, seen[:, 2]

    def render(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        """The nearest mesh at each pixel (its number, or 0) and its depth (infinite where none).

        Things that have no mesh, such as the blue vice, hide nothing here.
        """
        nearest = np.zeros(SHAPE, int)
        depth = np.full(SHAPE, np.inf)
        for number in frame.poses:
            xy, z = self.project(self.meshes[number].points, frame, number)
            pixels = np.rint(xy[:, ::-1]).astype(int)
            inside = ((pixels >= 0) & (pixels < SHAPE)).all(axis=1)
            if not inside.any():
                continue
            pixels = pixels[inside]
            low = np.maximum(pixels.min(axis=0) - 3, 0)
            high = np.minimum(pixels.max(axis=0) + 4, SHAPE)
            own = np.full(high - low, np.inf)
            np.minimum.at(own, tuple((pixels - low).T), z[inside])
            own = ndimage.grey_opening(own, size=3)  # fills the pinholes between vertices
            box = np.s_[low[0] : high[0], low[1] : high[1]]
            nearest[box][own < depth[box]] = number
            depth[box] = np.minimum(depth[box], own)
        return nearest, depth


def _read_mesh(path: Path) -> Mesh:
    header = []
    with path.open() as lines:
        while (line := lines.readline().strip()) != "end_header":
            header.append(line)
        count = next(int(line.split()[-1]) for line in header if line.startswith("element vertex"))
        vertices = pd.read_csv(lines, sep=r"\s+", header=None, nrows=count).to_numpy(float)
    normals = vertices[:, 3:6] / np.linalg.norm(vertices[:, 3:6], axis=1, keepdims=True).clip(1e-12)
    return Mesh(vertices[:, :3], normals, vertices[:, 6:9] / 255)
