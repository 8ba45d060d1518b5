"""A reader's own criterion and classifier, and what a run gives them to take away."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB

from discfilt_lib import GaborBasis, run_trials
from discfilt_lib.cli import main
from discfilt_lib.parts import judge
from discfilt_lib.report import summary
from discfilt_lib.sources import source_root

PAGE = (source_root() / "book" / "using" / "ideas.md").read_text("utf-8")
IDEA, POOLING = re.findall(r"```\{code-block\} python\n(.+?)```", PAGE, re.DOTALL)


class FirstSet:
    def fit(self, X, y):
        pass

    def transform(self, X):
        return X[:, 0]


class Unmixed(FirstSet):
    def transform(self, X):
        return X


@pytest.fixture
def idea(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("my_idea.py").write_text(IDEA)


def test_the_manuals_command_runs_as_written(idea):
    [command] = re.findall(r"```bash\ndiscfilt (.+)\n", PAGE)
    assert main(shlex.split(command)) == 0
    trials = pd.read_csv("idea/trials.csv")
    assert len(trials.query("method == 'my_idea:BestOfEach'")) == 5 * 2
    results = json.loads(Path("idea/results.json").read_text("utf-8"))
    own = trials.query("method == 'my_idea:BestOfEach' and classifier == 'gaussian'")
    assert results["accuracy"]["Gaussian"]["my_idea:BestOfEach"] == pytest.approx(
        own.accuracy.mean(), abs=1e-3
    )
    assert "my_idea:BestOfEach" in Path("idea/figures/gabor-gaussian.svg").read_text("utf-8")
    assert "discfilt.drawing" not in Path("idea/08_gabor.ipynb").read_text("utf-8")
    page = re.sub("<.+?>", "", Path("idea/08_gabor.html").read_text("utf-8"))
    assert page.index("trials is 5, not 25") < page.index("A Gabor filter looks")


def test_the_manuals_pooled_verdict_runs_as_written(idea, benchmark_data, run):
    Path("pooling.py").write_text(POOLING)
    done = run("pooling")
    assert re.search(r"best of each − mixture \(Gaussian\) .*\d.*(replicate|inconclusive)", done.stdout), (
        done.stderr
    )
    assert Path("forest.pdf").read_bytes().startswith(b"%PDF")


def test_a_criterion_needs_only_fit_and_transform(toy_parts):
    options = {"classifiers": ["gaussian"], "discriminant": FirstSet(), "criteria": {"first": FirstSet()}}
    trials = run_trials(toy_parts, GaborBasis(), 2, n_jobs=1, **options)
    for method in ("discriminant", "first"):
        np.testing.assert_array_equal(trials.auc(method=method), trials.by_set("gaussian")[:, 0])


@pytest.mark.parametrize("own", [GaussianNB(), OutputCodeClassifier(GaussianNB(), random_state=0)])
def test_a_sole_classifier_of_ones_own_is_summed_up_and_judged(toy_parts, own):
    trials = run_trials(toy_parts, GaborBasis(), 2, n_jobs=1, classifiers={"mine": own})
    assert summary(trials).Discriminant["mine"] == trials.auc(method="discriminant").mean()
    assert judge({"gabor": trials}).test.tolist() == ["mixture − best single set (mine)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criteria": {"mine": Unmixed()}}, r"mine needs .*\(N, k\).* gave \(\d+, 25, 4\)"),
        ({"criteria": {"mine": FirstSet}}, "mine must be an instance"),
        ({"criteria": {"all": FirstSet()}}, "another name"),
        ({"criteria": ["pca"]}, "lda"),
        ({"classifiers": {"mine": FirstSet()}}, "predict"),
    ],
)
def test_a_piece_that_does_not_fit_is_told_what_it_needs(toy_parts, options, message):
    with pytest.raises(ValueError, match=message):
        run_trials(toy_parts, GaborBasis(), 2, n_jobs=1, **options)


def test_a_command_refuses_such_a_piece_before_any_work(tmp_path, capsys):
    piece = "sklearn.naive_bayes:GaussianNB"
    assert main(["run", "gabor", "-p", "criterion", piece, "--out", str(tmp_path / "out")]) == 1
    assert f"error: the criterion {piece} must be" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
