"""Near twins must not fall on both sides of any split that we call held out."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage

from discfilt_lib import BlockSplit, EigenBasis, load_annotations, load_parts, run_trials
from discfilt_lib.datasets import load_edges, load_regions
from discfilt_lib.detection import split_in_time
from discfilt_lib.io.notes import LabelWarning
from discfilt_lib.parts import paper_protocol
from discfilt_lib.twins import find_twins, thumbnail


def frames(scenes, blur=1.0):
    """A frame of each scene that is named, moved and relit a little, with noise of its own."""
    random = np.random.default_rng(0)
    for scene in scenes:
        ground = ndimage.gaussian_filter(np.random.default_rng(scene).normal(size=(150, 200)), blur)
        ground = np.roll(ground / ground.std(), random.integers(-2, 3, 2), (0, 1))
        yield (
            (random.uniform(110, 140) + 35 * ground + random.normal(0, 4, ground.shape))
            .clip(0, 255)
            .astype(np.uint8)
        )


def film(folder, scenes):
    """A folder of frames, with masks and points that are random but the same throughout a scene."""
    rows = []
    for name in ("images", "masks"):
        (folder / name).mkdir()
    for number, (scene, frame) in enumerate(zip(scenes, frames(scenes))):
        random = np.random.default_rng(100 + scene)
        Image.fromarray(frame).save(path := folder / "images" / f"{number}.png")
        mask = np.kron(random.integers(0, 2, (6, 8), np.uint8), np.ones((25, 25), np.uint8))
        Image.fromarray(mask).save(folder / "masks" / f"{number}.png")
        rows += [(str(path), part, *random.integers(20, 130, 2), scene) for part in "abcd"]
    return pd.DataFrame(rows, columns=["image", "part", "x", "y", "scene"])


@pytest.mark.parametrize("blur", [0, 1, 6])
def test_the_groups_are_the_scenes(blur):
    scenes = [0, 1, 0, 2, 2, 3, 1, 4, 0]
    twins = find_twins({str(k): thumbnail(frame) for k, frame in enumerate(frames(scenes, blur))})
    assert list(twins.by_name.values()) == scenes


def test_distinct_photos_have_no_twins(toy_parts):
    assert toy_parts.groups.tolist() == toy_parts.photo_numbers.tolist()


@pytest.mark.parametrize("scenes", [np.repeat(range(6), 7), np.tile(range(6), 7)])
def test_no_scene_is_on_both_sides(tmp_path, scenes):
    labels = film(tmp_path, scenes)
    scene_of = labels.groupby("image").scene.first()
    parts = load_parts(labels, 15)
    for sides in BlockSplit(8).split(None, parts.labels, parts.groups):
        assert not set.intersection(*(set(parts.table.image[rows].map(scene_of)) for rows in sides))
    sides = split_in_time(load_annotations(labels))
    assert not set.intersection(*(set(side.image.map(scene_of)) for side in sides))
    regions = load_regions(tmp_path)
    assert not set.intersection(
        *({m.tobytes() for m in side.labels} for side in (regions.train, regions.test))
    )
    assert "near twins" in load_edges(tmp_path, 12).note


def test_random_points_score_as_chance_by_blocks_and_not_by_the_papers_split(tmp_path):
    parts = load_parts(film(tmp_path, np.repeat(range(6), 8)), 15)

    def area(split):
        protocol = paper_protocol(12, split=split, roc="per_class") | {"methods": ["discriminant"]}
        return run_trials(parts, EigenBasis((1,)), n_jobs=1, **protocol).auc(classifier="knn").mean()

    assert area("blocks") < 0.6 < area("random")


def test_one_run_of_frames_is_split_in_time_and_says_so(tmp_path):
    labels = film(tmp_path, [0] * 12)
    parts = load_parts(labels, 15)
    for _, tested in BlockSplit(4).split(None, parts.labels, parts.groups):
        assert set(parts.photo_numbers[tested]) == {9, 10, 11}
    with pytest.warns(LabelWarning, match="one run of similar frames"):
        run_trials(parts, EigenBasis((1,)), n_jobs=1, cv=BlockSplit(2))
    tested = split_in_time(load_annotations(labels), 0.75)[1]
    assert set(tested.image) == set(labels.image[-12:])
    assert "split in time" in tested.attrs["twins"]
    regions = load_regions(tmp_path)
    assert (len(regions.test), "split in time" in regions.note) == (3, True)
