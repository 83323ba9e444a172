"""The scores of held-out households must not fall. Each question goes through the real models, with no language model.

The households and their clocks are fixed, so a run repeats exactly. Look only at the totals: a household whose misses
have been read is no longer held out. When the scores rise, raise these with them.
"""

import pytest

from benchmarks.evaluate import evaluate

SLACK = 2  # questions, since 8-bit models give slightly different results on different processors


@pytest.mark.parametrize(
    ("households", "asks", "right", "misleading"),
    [
        pytest.param(("en-66", "en-67"), 84, 81, 1, id="plain English"),
        pytest.param(("en-61", "en-62"), 82, 66, 10, id="colloquial English"),
        pytest.param(("en-92", "en-93"), 80, 57, 15, id="across statements"),
        pytest.param(("zh-61", "zh-62"), 48, 34, 4, id="Chinese"),
    ],
)
def test_as_many_answers_are_right_and_no_more_mislead(environ, households, asks, right, misleading):
    environ({"MYNAH_MODEL_LLM": "none"})
    scores = evaluate(households, triples=False, cached=False)
    assert scores["asks"] == asks
    assert round(scores["right"] * asks) >= right - SLACK
    assert round(scores["misleading"] * asks) <= misleading + SLACK
