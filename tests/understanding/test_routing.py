"""The intent model, on utterances that it was not trained on."""

import pytest

from benchmarks.routing import measure, unseen
from daemon.understanding.parser import BUILDERS
from tests.rig import CHINESE
from training.examples import utterances


@pytest.mark.parametrize(("language", "routed", "slots", "lost"), [("en", 0.95, 0.90, 0.06), ("zh", 0.93, 0.85, 0.05)])
def test_accuracy(language, routed, slots, lost, environ, request):
    environ(CHINESE if language == "zh" else {})
    scores = measure(request.getfixturevalue("app").annotator.parser, unseen(language, "mixed"))
    assert scores["routed"] >= routed and scores["slots_exact"] >= slots and scores["statements_not_kept"] <= lost


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_label_leads_to_an_intent(language):
    labels = {example.labels[0] for example in utterances(language, "train")}
    assert [label for label in labels if not {label, label.partition(".")[0]} & {"tell", *BUILDERS}] == []
