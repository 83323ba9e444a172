"""Statements of deeds and doses: what they leave unsaid, and what they mean for the reminders."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from daemon.dialogue.context import Asked, Changed, Choice
from daemon.dialogue.handlers.common import stamped
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Annotation, Fact, Frame, Memory, Reading, Reminder, Timer
from daemon.journal.reminders import pending
from daemon.journal.spans import midnight
from daemon.language.meaning import DEEDS, DOSES, REGIMEN
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_entry, say_what
from daemon.timeline.accounts import Accounts
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import is_common
from daemon.timeline.regimen import Course
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_span
from daemon.times.timespec import TimeOfDay, TimeSpec
from daemon.understanding import intents

STILL_MEANT = timedelta(hours=2)  # after a reminder rang, "it" is what that was about


def in_context(note: Annotation, text: str, turn: Turn) -> tuple[Annotation, bool]:
    """With its frames, and whether it leans on a secret. What "it" stood for is added to its wording, in brackets."""
    said = note.wording or text
    frames, wording, is_secret = turn.box.readings.frames(said, turn.at), note.wording, False
    last = [each for each in turn.context.sources if isinstance(each, Fact) and any(f.happened for f in each.frames)]
    if last:
        about = {"about": max(last, key=lambda each: each.order).id}
        frames = tuple(each.model_copy(update=about) if each.kind == "retracts" else each for each in frames)
        is_secret = any(each.about for each in frames) and any(each.private for each in last)
    open_ = [each for each in frames if each.kind in (*REGIMEN, *DOSES, "did", "undone")]
    names_nothing = not any(each.medicine or _names_a_deed(each, turn) or each.kind == "retracts" for each in frames)
    if open_ and names_nothing and (meant := _at_hand(open_[0], turn)):
        filled, is_secret = meant
        wording = turn.phrases.with_what_it_means.format(said=said.rstrip(".。"), what=filled[0].words)
        frames = tuple(_completed(each, other, turn) for each in open_ for other in filled)
    return note.model_copy(update={"frames": frames, "wording": wording}), is_secret


def takes_a_deed_back(turn: Turn) -> bool:
    """ "No she hasn't" is no answer to a question of the box's, and mends no words."""
    context, text = turn.context, turn.request.text
    is_of_a_deed = any(f.happened for each in context.sources if isinstance(each, Fact) for f in each.frames)
    if not is_of_a_deed or context.pending or not turn.language.tokens.words(text)[1:]:
        return False
    return any(each.kind == "retracts" and not each.in_doubt for each in turn.box.readings.frames(text, turn.at))


def tells_of_a_dose(turn: Turn, *, as_done: bool) -> bool:
    """A bare "done" does not. To skip a dose is to stop it for a while."""
    frames = turn.box.readings.frames(turn.request.text, turn.at) if turn.request.text else ()
    says_more = turn.language.statements.bridging_terms(turn.request.text)
    is_ringing = turn.box.scheduler.last_rung(turn.view, turn.at)
    if not as_done:
        return any(each.medicine and each.kind in (*REGIMEN, *DOSES) for each in frames)
    return any(
        each.kind in (*REGIMEN, *DOSES, "undone") and (says_more or not is_ringing or each.kind != "given")
        for each in frames
    )


def log_as_done(done: Sequence[Memory], turn: Turn) -> tuple[Fact, ...]:
    """Each becomes a statement, so that it is asked about, exported and erased as any other deed is."""
    facts = []
    for reminder in (each for each in done if isinstance(each, Reminder) and not isinstance(each, Timer)):
        text = turn.phrases.reminder_was_done.format(what=reminder.as_said.rstrip(".。"))
        same = {"words": text, "happened": turn.at}
        frames = tuple(each.model_copy(update=same) for each in _asked_for(reminder, turn))
        note = Annotation(reading=Reading(kind="deed"), frames=frames)
        fact = Fact(text=text, at=turn.at, annotation=note, private=reminder.private)
        fact = replace(fact, person=reminder.person) if reminder.private else fact
        facts.append(turn.box.facts.add(stamped(fact, turn)))
    return tuple(facts)


def with_what_follows(kept: Response, turn: Turn) -> Response:
    """Says how its span was taken, settles what has just rung, and offers to change a medicine's reminder."""
    fact, language = kept.sources[0], turn.language
    if not isinstance(fact, Fact) or fact.doubtful or not fact.frames:
        return kept
    spans = [say_span(each, fact.at, turn.at, language) for each in fact.frames if each.starts and not each.in_doubt]
    if fact.annotation and fact.annotation.role in ("event", "moved") and not _tells_of_medicines(fact):
        return kept
    if spans := list(dict.fromkeys(filter(None, spans))):
        kept = kept.then(turn.phrases.span_taken_as.format(span=turn.phrases.next_stage.join(spans)))
    if not any(each.kind in (*REGIMEN, *DEEDS) for each in fact.frames):
        return kept
    timeline = Timeline(turn.view)
    if entries := [each for each in timeline.log if each.fact.id == fact.id]:
        kept = _with_the_log(kept, entries, timeline, turn)
    for course in (each for each in timeline.courses if each.entries[-1].fact.id == fact.id):
        said = _with_the_course(replace(kept, reply=""), course, timeline, turn)
        kept = replace(said, reply=kept.reply).then(said.reply * (said.reply not in kept.reply))
    return kept


def _tells_of_medicines(fact: Fact) -> bool:
    return any(each.kind in (*REGIMEN, *DOSES) for each in fact.frames)


def _just_rung(turn: Turn, timeline: Timeline) -> list[Reminder]:
    rung = turn.box.scheduler.last_rung(turn.view, turn.at, STILL_MEANT)
    return [each for each in rung if not isinstance(each, Timer) and Task(each, timeline).was_due_lately(turn.at)]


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
    rung = _just_rung(turn, Timeline(turn.view))
    if len(rung) != 1 or (frame.kind in REGIMEN and not context.rang):
        return None
    asked_for = [each for each in _asked_for(rung[0], turn) if each.kind == "given" or frame.kind not in REGIMEN]
    words = turn.phrases.the_reminder_to.format(what=rung[0].as_said)
    return ([each.model_copy(update={"words": words}) for each in asked_for], rung[0].private) if asked_for else None


def _completed(frame: Frame, meant: Frame, turn: Turn) -> Frame:
    kinds = {"did": "given", "undone": "missed"} if meant.kind == "given" else {"given": "did", "missed": "undone"}
    is_named = frame.who and not turn.language.entities.is_pronoun(frame.who.partition("'")[0])
    filled = {
        "kind": kinds.get(frame.kind, frame.kind),
        "words": turn.phrases.with_what_it_means.format(said=frame.words, what=meant.words),
        "medicine": meant.medicine,
        "what": meant.what,
        "who": frame.who if is_named else meant.who or frame.who,
    }
    return frame.model_copy(update=filled)


def _asked_for(reminder: Reminder, turn: Turn) -> list[Frame]:
    """Its task, as the deeds that would do it."""
    said, language = reminder.as_said, turn.language
    frames = turn.box.readings.tasks(said) if Task(reminder, Timeline(turn.view)).is_a_dose else []
    doses = [Frame(kind="given", words=said, who=each.who, medicine=each.medicine) for each in frames if each.medicine]
    return doses or [Frame(kind="did", words=said, what=language.retelling.tidy(said))]


def _with_the_log(kept: Response, entries: list[Entry], timeline: Timeline, turn: Turn) -> Response:
    scheduler, phrases, accounts = turn.box.scheduler, turn.phrases, Accounts(turn.view, turn.at)
    rung = _just_rung(turn, timeline)
    done = [each for each in rung if any(map(Task(each, timeline).is_settled_by, entries))]
    if done := [each for each in done if all(turn.at - entry.happened <= STILL_MEANT for entry in entries)]:
        scheduler.settle(done, turn.at)
        said = turn.language.retelling.listed([say_what(each, turn.language) for each in done])
        kept = kept.then(phrases.marked_done.format(what=said) * (said not in kept.reply))
    if any(each.frame.kind == "retracts" and each.is_sure and (each.medicine or each.frame.what) for each in entries):
        return kept.then(phrases.taken_back)
    twice = (
        other
        for entry in entries
        for other in timeline.log
        if entry.was_done and other.was_done and other.fact is not entry.fact and entry.is_a_dose and entry.name
        if (other.name, other.person) == (entry.name, entry.person)
        and abs(other.happened - entry.happened) < STILL_MEANT
    )
    earlier = next(twice, None)
    return kept.then(phrases.told_already, accounts.told(earlier).text) if earlier else kept


def _with_the_course(kept: Response, course: Course, timeline: Timeline, turn: Turn) -> Response:
    entry, phrases = course.entries[-1], turn.phrases
    if not entry.is_sure:
        return kept.then(phrases.not_sure_of_change * (len(course.entries) > 1))
    if course.at(turn.at).is_in_conflict and entry.frame.has_begun(turn.at, turn.at):
        older = [each for each in course.at(turn.at).entries if each.fact is not entry.fact]
        told = Accounts(turn.view, turn.at).told(older[-1]).text if older else ""
        return kept.then(phrases.differs.format(said=told) * bool(older))
    is_first = not course.entries[1:] and entry.frame.kind in ("changes", "stops")
    has_others = any(each.person == course.person and each is not course for each in timeline.courses)
    is_new = is_first and entry.frame.kind == "changes" and any(each.kind == "stops" for each in entry.fact.frames)
    if (
        is_first
        and has_others
        and not is_new
        and not is_common(course.name, turn.language)
        and (course.name or not entry.medicine)
    ):
        return kept.then(phrases.which_medicine)
    own = [each for each in pending(turn.view) if course in Task(each, timeline).courses()]
    is_in_stages = any(each.fact is entry.fact for each in course.entries[:-1])
    if kept.pending or is_in_stages or not own or not entry.is_news or len(Task(own[0], timeline).courses()) > 1:
        return kept
    if (offer := _offer(entry, own, turn)) is None:
        return kept
    question, intent, chosen = offer
    request = replace(turn.request, intent=intent, sure=True, text="")
    said = " ".join(say_entry(each, turn.at, turn.language) for each in chosen).rstrip(".。")
    offered = replace(kept.then(question.format(entry=said)), pending=Choice(request, tuple(chosen), together=True))
    return replace(offered, changed=kept.changed or Changed())


def _offer(entry: Entry, own: list[Reminder], turn: Turn) -> tuple[str, intents.Intent, list[Reminder]] | None:
    """A change that is still to come leaves its reminder as it is, which then rings with the change."""
    frame, phrases = entry.frame, turn.phrases
    if frame.kind == "stops" and not entry.timing and frame.ends:
        first, last = (TimeSpec().on(day) for day in (entry.starts.date(), (frame.ends - timedelta(seconds=1)).date()))
        return phrases.shall_i_pause, intents.ChangeReminder("skip", "", replace(first, until=last)), own
    if frame.ends or midnight(entry.starts.date()) > turn.at or entry.timing.weekdays or frame.kind == "extra":
        return None
    if frame.kind == "stops":
        return None if entry.timing else (phrases.shall_i_cancel, intents.Cancel("reminder", ""), own)
    amounts = [each.amount for each in turn.box.readings.tasks(own[0].text) if each.amount]
    if len(own) == len(amounts) == 1 and frame.amount and amounts[0] != frame.amount:
        task = own[0].text.replace(amounts[0], frame.amount)
        return phrases.shall_i_reword.format(what=turn.language.retelling.retell(task)), intents.Reword(task), own
    if len(own) == len(entry.timing.minutes) == 1 and not frame.amount:
        when = TimeSpec((TimeOfDay(entry.timing.minutes[0]),))
        return phrases.shall_i_move, intents.ChangeReminder("move", "", when, all_times=True), own
    return None
