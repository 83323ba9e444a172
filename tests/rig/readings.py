"""Readings of the intent model, injected as faults."""

from dataclasses import replace

from daemon.encoders.slots import Slot
from daemon.encoders.tagger import Tagging
from training.examples import parts_of


class Reading:
    def __init__(self, tagging):
        self.tag = lambda *_: tagging


def read_as(talk, markup, **chances):
    """One turn, in which the model gives these chances and the slots that are marked."""
    text, slots, real = "", [], talk.dialogue.parser
    for slot, words in parts_of(markup):
        slots += [Slot(slot, len(text), len(text) + len(words), 1)] if slot else []
        text += words
    tagging = Tagging({label.replace("_", "."): chance for label, chance in chances.items()}, tuple(slots))
    talk.dialogue.parser = replace(real, tagger=Reading(tagging))
    try:
        return talk.then(text)
    finally:
        talk.dialogue.parser = real
