"""Replies that point at something that was just said."""

import re
from collections.abc import Sequence

from daemon.language.en.words import expanded, terms

POSITIONS = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
POINTING = re.compile(r"(?:forget )?(?:the )?(?:(?P<all>both|all)(?: of them)?|(?P<position>\w+)(?: one)?)(?: please)?")
NAMING = re.compile(r"(?:forget )?the (?:one (?:about|in|with|on) (.+)|(.+) one)")


def choose(text: str, options: Sequence[str]) -> list[int]:
    """Which options "the second", "both" or "the one about the shed" means. Empty if it is no such reply."""
    said = " ".join(expanded(text))
    if pointing := POINTING.fullmatch(said):
        if pointing["all"]:
            return list(range(len(options)))
        if POSITIONS.get(pointing["position"], len(options)) < len(options):
            return [POSITIONS[pointing["position"]] % len(options)]
    naming = NAMING.fullmatch(said)
    named = set(terms(naming[1] or naming[2])) if naming else set()
    fitting = [number for number, option in enumerate(options) if named and named <= set(terms(option))]
    return fitting if len(fitting) == 1 else []


def points_back(text: str) -> bool:
    """Whether a request says "that" or "what I just said", and not "that thing about" something else."""
    said = " ".join(expanded(text))
    return (
        bool(re.search(r"\b(?:that|it|this|last \w+|i (?:just )?(?:said|told you))\b", said)) and " about " not in said
    )
