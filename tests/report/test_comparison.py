import numpy as np
import pytest

from discfilt_lib.report import prose


@pytest.mark.parametrize(
    ("gains", "outcome"),
    [
        ([1, 2, 3, 1, 2], "replicates"),
        ([-1, -2, -3, -1, -2], "does not replicate"),
        ([5, -4, 3, -3, 0], "inconclusive"),
        ([5, 6], None),
    ],
)
def test_a_verdict_follows_the_interval_and_not_the_mean(monkeypatch, gains, outcome):
    stated = []
    monkeypatch.setattr(prose, "verdict", lambda *parts: stated.append(parts[-1]))
    base = 100 * np.arange(len(gains))  # images differ far more than the models do, so pairing matters
    prose.verdict_on_gain("L7", "A test", lambda total: total, base + gains, base)
    assert stated == [outcome] * bool(outcome)


@pytest.mark.parametrize(
    ("holds", "shown", "unmet"), [(True, "It wins.", {}), (False, "0.3", {"unmet": "It wins."})]
)
def test_a_sentence_gives_way_to_its_numbers_when_its_condition_fails(monkeypatch, holds, shown, unmet):
    said = []
    recorded = {}
    monkeypatch.setattr(prose, "say", said.append)
    monkeypatch.setattr(prose, "record", recorded.update)
    prose.say_if(holds, "It wins.", "0.3")
    assert (said, recorded) == ([shown], unmet)
