"""What a statement of a deed or a dose leaves unsaid: "he's had it now", "no she hasn't"."""

from daemon.answering.omissions import FOLLOWS_WITHIN
from daemon.dialogue.context import Asked
from daemon.dialogue.handlers.deeds import STILL_MEANT, asked_for_by, just_rung
from daemon.dialogue.turn import Turn
from daemon.journal.records import Annotation, Fact, Frame
from daemon.language.meaning import DEEDS, OF_MEDICINES, REGIMEN
from daemon.timeline.timeline import Timeline


def in_context(note: Annotation, text: str, turn: Turn) -> tuple[Annotation, bool]:
    """With its frames, and whether it leans on a secret. What "it" stood for is added to its wording, in brackets."""
    said = note.wording or text
    if note.frames is not None:
        return note, False
    frames, wording, is_secret = turn.box.readings.frames(said, turn.at), note.wording, False
    if note.role == "moved":  # its day is the event's new one
        frames = tuple(each for each in frames if each.kind != "holds" and not (each.kind == "off" and each.in_doubt))
    last = [each for each in turn.context.sources if isinstance(each, Fact) and each.tells_of(DEEDS)]
    if last:
        about = {"about": max(last, key=lambda each: each.order).id}
        frames = tuple(each.model_copy(update=about) if each.kind == "retracts" else each for each in frames)
        is_secret = any(each.about for each in frames) and any(each.private for each in last)
    open_ = [each for each in frames if each.kind in (*OF_MEDICINES, "did", "undone")]
    names_nothing = not any(
        each.medicine or _names_a_deed(each, turn) or each.kind in ("retracts", "off") for each in frames
    )
    # A medicine that is set out afresh is not the last one, though its name may have been missed.
    has_it = not set(turn.language.tokens.words(said)).isdisjoint(turn.language.vocabulary.it)
    is_afresh = open_ and open_[0].kind == "takes" and turn.language.speaks_of_medicine(said) and not has_it
    if open_ and names_nothing and not is_afresh and (meant := _at_hand(open_[0], turn)):
        filled, is_secret = meant
        wording = turn.phrases.with_what_it_means.format(
            said=said.rstrip(".。"), what=turn.phrases.or_else.join(dict.fromkeys(each.words for each in filled))
        )
        frames = tuple(_completed(each, other, turn) for each in open_ for other in filled)
    return note.model_copy(update={"frames": frames, "wording": wording}), is_secret


def takes_a_deed_back(turn: Turn) -> bool:
    """ "No she hasn't" is no answer to a question of the box's, and mends no words."""
    context, text = turn.context, turn.request.text
    is_of_a_deed = any(isinstance(each, Fact) and each.tells_of(DEEDS) for each in context.sources)
    if not is_of_a_deed or context.pending or not turn.language.tokens.words(text)[1:]:
        return False
    return any(each.kind == "retracts" and not each.in_doubt for each in turn.box.readings.frames(text, turn.at))


def _names_a_deed(frame: Frame, turn: Turn) -> bool:
    rung = turn.box.scheduler.last_rung(turn.view, turn.at, STILL_MEANT)
    named = turn.language.statements.bridging_terms(frame.words)
    return frame.kind in ("did", "undone") and (bool(named) or not rung)


def _at_hand(frame: Frame, turn: Turn) -> tuple[list[Frame], bool] | None:
    """The medicine of the last turn, or the task of what has just rung, each with the words to say for it."""
    context, focus = turn.context, turn.context.focus
    asked = focus.question.doses if isinstance(focus, Asked) else None
    told = [f for each in context.sources if isinstance(each, Fact) for f in each.frames if f.medicine]
    is_secret = any(each.private for each in context.sources)
    if not context.rang and asked and asked.medicine:
        return [Frame(kind="given", words=asked.medicine, medicine=asked.medicine, who=asked.who)], is_secret
    if not context.rang and len({each.medicine for each in told}) == 1:
        return [Frame(kind="given", words=told[0].medicine, medicine=told[0].medicine, who=told[0].who)], is_secret
    rung = just_rung(turn, timeline := Timeline(turn.view))
    if not context.rang and any(turn.at - each.fact.at < FOLLOWS_WITHIN for each in timeline.log[-1:] if each.name):
        return None  # it may as well be about the dose that was just told
    if not rung or (frame.kind in REGIMEN and (rung[1:] or not context.rang)):
        return None
    # Of several that rang, "it" may be any.
    meant = [
        each.model_copy(
            update={"words": turn.phrases.the_reminder_to.format(what=one.as_said), "in_doubt": bool(rung[1:])}
        )
        for one in rung
        for each in asked_for_by(one, turn)
        if each.kind == "given" or not (frame.kind in REGIMEN or rung[1:])
    ]
    return (meant, any(each.private for each in rung)) if meant else None


def _completed(frame: Frame, meant: Frame, turn: Turn) -> Frame:
    kinds = {"did": "given", "undone": "missed"} if meant.kind == "given" else {"given": "did", "missed": "undone"}
    is_named = frame.who and not turn.language.entities.is_pronoun(frame.who.partition("'")[0])
    filled = {
        "kind": kinds.get(frame.kind, frame.kind),
        "words": turn.phrases.with_what_it_means.format(said=frame.words, what=meant.words),
        "medicine": meant.medicine,
        "what": meant.what,
        "in_doubt": frame.in_doubt or meant.in_doubt,
        "who": frame.who if is_named else meant.who or frame.who,
    }
    return frame.model_copy(update=filled)
