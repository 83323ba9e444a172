"""Draws the latency benchmark's results for the README."""

import matplotlib
from matplotlib.figure import Figure

LABELS = {
    ("limit", "questions"): "The limit: Vosk, then Piper",
    ("mynah", "statements"): "Mynah confirms",
    ("mynah", "questions"): "Mynah answers",
    ("graph", "questions"): "Graph recipe",
    ("vector", "questions"): "Vector recipe",
}
STAGES = {"capture": "#56b4e9", "hearing": "#0072b2", "dialogue": "#e69f00", "voice": "#009e73", "card": "#cc79a7"}


def draw(results, path):
    figure = Figure(figsize=(8, 4.4), layout="constrained")
    whole, stages = figure.subplots(2, height_ratios=(3, 2))
    for key in filter(results.__contains__, LABELS):
        median, slow = results[key]["first word"] / 1000
        whole.barh(LABELS[key], median, color="#0072b2" if key[0] == "mynah" else "#999999")
        whole.plot([median, slow], [LABELS[key]] * 2, color="black", marker="|", markevery=[1], linewidth=0.8)
        whole.annotate(f"{median:.2f} / {slow:.2f}", (slow, LABELS[key]), (6, -3), textcoords="offset points")
    whole.set_xlabel("Seconds from the release to the first word: median / 95th percentile")
    whole.margins(x=0.16)

    answers = results["mynah", "questions"]
    for stage, colour in STAGES.items():
        median, slow = answers[stage]
        stages.barh(stage, median, color=colour)
        stages.plot([median, slow], [stage] * 2, color="black", marker="|", markevery=[1], linewidth=0.8)
    stages.set_xlabel("Milliseconds in each stage of Mynah's answers")
    for axes in (whole, stages):
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mynah"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
