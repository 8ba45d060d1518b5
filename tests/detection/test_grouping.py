import numpy as np
import pandas as pd
import pytest

from discfilt_lib.detection.grouping import told_apart
from discfilt_lib.io.notes import LabelWarning


def table(points):
    """From (photos, objects, parts) complex points; shuffled, with the truth but no objects."""
    photo, truth, part = np.indices(points.shape).reshape(3, -1)
    columns = {
        "image": photo,
        "part": part,
        "truth": truth,
        "x": points.real.ravel(),
        "y": points.imag.ravel(),
    }
    return pd.DataFrame(columns).assign(object="").sample(frac=1, random_state=0)


@pytest.mark.parametrize(("objects", "parts"), [(2, 2), (3, 5), (6, 3)])
def test_turned_copies_of_a_shape_are_told_apart(objects, parts):
    random = np.random.default_rng(objects)
    shape, turns = random.uniform(-30, 30, (parts, 2)) @ (1, 1j), random.uniform(0, 7, (10, objects, 1))
    known = table(shape * np.exp(1j * turns) + 200 * np.arange(objects)[:, None])
    with pytest.warns(LabelWarning, match="in 10 of the photos. In 10 of"):
        groups = told_apart(known).groupby(["image", "object"]).truth
    assert groups.size().tolist() == [parts] * 10 * objects
    assert (groups.nunique() == 1).all()


def test_a_double_click_makes_no_second_object():
    known = table(np.tile([0, 30, 30j, 50 + 50j], (5, 1, 1)))
    known = pd.concat([known, known[:1].assign(x=known.x + 1)], ignore_index=True)
    with pytest.warns(LabelWarning, match="in 1 of the photos. In 0 of"):
        pd.testing.assert_frame_equal(told_apart(known), known)


def test_things_strewn_at_random_are_not_made_into_objects():
    known = table(np.random.default_rng(0).uniform(0, 600, (20, 4, 2, 2)) @ (1, 1j))
    with pytest.warns(LabelWarning, match="In 0 of"):
        pd.testing.assert_frame_equal(told_apart(known), known)
