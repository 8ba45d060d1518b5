"""Each of the paper's settings, changed alone, changes what its chapter computes."""

from functools import cache

import joblib
import matplotlib.pyplot as plt
import pytest

import discfilt_lib
from discfilt_lib.parts import paper_protocol
from discfilt_lib.publish.chapters import parameters_of, read_chapters, with_values
from discfilt_lib.report import own_pieces

CHAPTERS = read_chapters()
SHARED = {
    "dataset": "can", "patch_size": 17, "working_size": 200, "seed": 1, "trials": 3, "views": 5, "ridge": 0.1,
    "neighbours": 2, "clutter": 50, "clutter_gap": 0.2, "normalise": True, "unit": 4.0, "eigenvectors": 2,
    "split": "blocks", "roc": "per_class", "variance_floor": 0.5, "sharpest": 2.0, "shared_sharpness": True,
    "test_set": 0, "criterion": "lda", "classifier": "sklearn.naive_bayes:GaussianNB",
}  # fmt: skip
OWN = {
    "07_eigenfilters": {
        "eigen_narrowest": 0.1, "eigen_widest": 1.0, "eigen_widths": 2, "eigen_components": 1,
        "eigen_alignment": "procrustes", "eigen_centred": True,
    },
    "08_gabor": {
        "gabor_slowest": 0.0, "gabor_fastest": 1.0, "gabor_frequencies": 1, "gabor_narrowest": 0.3,
        "gabor_widest": 0.3, "gabor_widths": 1, "gabor_angles": 1, "gabor_zero_mean": True,
        "gabor_phase": "sine",
    },
    "09_differential_invariants": {
        "invariant_narrowest": 0.3, "invariant_widest": 0.3, "invariant_widths": 2,
        "invariant_scaling": "raw",
    },
}  # fmt: skip
MUG = ("mug_light", "mug_noise", "mug_pose")
SMALL = {"dataset": "duck", "patch_size": 15, "working_size": 320, "trials": 2, "views": 8}
SMALL |= {"eigen_widths": 3, "gabor_frequencies": 2, "gabor_widths": 2, "invariant_widths": 3}
load_parts = cache(discfilt_lib.load_parts)


@cache
def outcome(chapter, result="result.table.auc", also="setup", **values):
    """Run a chapter's own cells, but not its figures or exercises, until an expression has a value."""
    names, needed = {}, result.partition(".")[0]
    with pytest.MonkeyPatch.context() as patch, joblib.parallel_config("sequential"), plt.rc_context():
        if chapter in OWN:
            patch.setattr(discfilt_lib, "load_parts", load_parts)
        for cell in with_values(CHAPTERS[chapter], SMALL | values).cells:
            if cell.cell_type == "code" and set(cell.metadata.get("tags", [])) <= {
                "parameters",
                "setup",
                also,
            }:
                exec(cell.source, names)
            if needed in names:
                return tuple(eval(result, names))
    raise AssertionError(f"{chapter} never makes {needed}")


@pytest.mark.parametrize("chapter", OWN)
def test_each_parameter_changes_a_result(chapter):
    changes = SHARED | OWN[chapter]
    assert set(parameters_of(CHAPTERS[chapter])) - set(changes) <= {"basis", *MUG}
    assert [name for name in changes if outcome(chapter, **{name: changes[name]}) == outcome(chapter)] == []


def test_each_setting_of_the_mug_changes_its_own_curve():
    usual, mild = (
        outcome("09_differential_invariants", "curves.values()", **values)
        for values in ({}, dict.fromkeys(MUG, 3.0))
    )
    assert [curve.index[-1] for curve in mild] == [3, 3, 3]
    assert not any(first.iloc[-1].equals(second.iloc[-1]) for first, second in zip(usual, mild))


def test_the_number_of_training_photos_changes_the_detector():
    few, more = (
        outcome(
            "10_detection",
            "detector.stages_.search.layouts",
            "remove-input",
            dataset="can",
            training_photos=count,
        )
        for count in (8, 12)
    )
    assert (len(few), len(more)) == (8, 12)


def test_the_number_of_training_photos_leaves_the_later_test_alone():
    few, more = (outcome("10_detection", "later.index", dataset="can", training_photos=n) for n in (4, 40))
    assert few == more


def test_more_views_teach_both_classifiers_once_classes_share_a_sharpness():
    parts, areas = load_parts("can", clutter=1000), []
    for views in (4, 200):
        protocol = paper_protocol(10, views, shared=True) | {"methods": ["discriminant"]}
        trials = discfilt_lib.run_trials(parts, discfilt_lib.GaborBasis(), **protocol)
        areas.append(trials.table.groupby("classifier").auc.mean())
    assert (areas[1] > areas[0] + 0.02).all()
    assert trials.views.mean() == pytest.approx(parts.table.part.value_counts().drop("clutter").mean())


def test_a_range_that_runs_backwards_is_refused():
    with pytest.raises(ValueError, match=r"from 3 to 2\.5 runs backwards"):
        outcome("07_eigenfilters", eigen_narrowest=3.0)


def test_a_fault_in_a_readers_basis_is_placed(toy_parts, tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(
        "class Rows:\n def fit(self, X, y): return self\n def transform(self, X): return X[:, 99]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match=r'faulty:Rows raised IndexError.* at ".*faulty\.py", line 3$'):
        own_pieces.report_own_basis("faulty:Rows", "gabor", toy_parts, paper_protocol(2) | {"n_jobs": 1})


def test_a_readers_own_basis_meets_the_contrasts(toy_parts, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "class Rows:\n def fit(self, X, y): return self\n def transform(self, X): return X[:, 10:20:4, ::8]"
    )
    monkeypatch.chdir(tmp_path)
    recorded = {}
    monkeypatch.setattr(own_pieces, "record", recorded.update)
    own_pieces.report_own_basis("mine:Rows", "gabor", toy_parts, paper_protocol(2) | {"n_jobs": 1})
    assert {row["claim"] for row in recorded["own_basis"]["claims"]} == {
        "P1",
        "P5",
        "P6",
        "Q1",
        "Q1's control",
        "Q2",
        "Q3",
    }
