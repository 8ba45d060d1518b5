"""Each of the paper's settings, changed alone, changes what its chapter computes."""

from functools import cache

import joblib
import matplotlib.pyplot as plt
import pytest

import discfilt_lib
from discfilt_lib.parts import paper_protocol
from discfilt_lib.publish.chapters import parameters_of, read_chapters, with_values
from discfilt_lib.report import claims

CHAPTERS = read_chapters()
SHARED = {
    "dataset": "can", "patch_size": 17, "working_size": 200, "seed": 1, "trials": 3, "views": 5, "ridge": 0.1,
    "neighbours": 2, "clutter": 50, "clutter_gap": 0.2, "normalise": True, "unit": 4.0, "eigenvectors": 2,
    "split": "blocks", "roc": "per_class", "variance_floor": 0.5, "sharpest": 2.0, "shared_sharpness": True,
    "test_set": 0,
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
SMALL = {"dataset": "duck", "patch_size": 15, "working_size": 320, "trials": 2, "views": 8}
SMALL |= {"eigen_widths": 3, "gabor_frequencies": 2, "gabor_widths": 2, "invariant_widths": 3}
load_parts = cache(discfilt_lib.load_parts)


@cache
def areas(chapter, **values):
    """Run a chapter's own cells, but not its figures or exercises, as far as its experiment."""
    names = {}
    with pytest.MonkeyPatch.context() as patch, joblib.parallel_config("sequential"), plt.rc_context():
        patch.setattr(discfilt_lib, "load_parts", load_parts)
        for cell in with_values(CHAPTERS[chapter], SMALL | values).cells:
            if cell.cell_type == "code" and set(cell.metadata.get("tags", [])) <= {"parameters", "setup"}:
                exec(cell.source, names)
            if "result" in names:
                return tuple(names["result"].table.auc)


@pytest.mark.parametrize("chapter", OWN)
def test_each_parameter_changes_a_result(chapter):
    changes = SHARED | OWN[chapter]
    assert set(parameters_of(CHAPTERS[chapter])) - set(changes) <= {
        "basis",
        "mug_light",
        "mug_noise",
        "mug_pose",
    }
    assert [name for name in changes if areas(chapter, **{name: changes[name]}) == areas(chapter)] == []


def test_a_readers_own_basis_meets_the_contrasts(toy_parts, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "class Rows:\n def fit(self, X, y): return self\n def transform(self, X): return X[:, 10:20:4, ::8]"
    )
    monkeypatch.chdir(tmp_path)
    recorded = {}
    monkeypatch.setattr(claims, "record", recorded.update)
    claims.report_own_basis("mine:Rows", "gabor", toy_parts, paper_protocol(2) | {"n_jobs": 1})
    assert {row["claim"] for row in recorded["own_basis"]["claims"]} == {"P1", "P5", "P6", "Q1", "Q2", "Q3"}
