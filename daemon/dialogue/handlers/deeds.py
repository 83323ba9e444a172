"""The log and the reminders, each of which settles the other."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from daemon.dialogue.handlers.common import stamped
from daemon.dialogue.handlers.prescriptions import against_the_course, with_the_course
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Annotation, Fact, Frame, Memory, Reading, Reminder, Timer
from daemon.language.meaning import DEEDS, OF_MEDICINES
from daemon.scheduling.tasks import SHORTLY, Task
from daemon.scheduling.wording import say_what
from daemon.timeline.accounts import Accounts
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import are_same
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_span

STILL_MEANT = timedelta(hours=2)  # after a reminder rang, "it" is what that was about


def tells_of_a_dose(turn: Turn, *, as_done: bool) -> bool:
    """A bare "done" does not. To skip a dose is to stop it for a while."""
    frames = turn.box.readings.frames(turn.request.text, turn.at) if turn.request.text else ()
    says_more = turn.language.statements.bridging_terms(turn.request.text)
    is_ringing = turn.box.scheduler.last_rung(turn.view, turn.at)
    if not as_done:
        return any(each.medicine and each.kind in OF_MEDICINES for each in frames)
    return any(
        each.kind in (*OF_MEDICINES, "undone") and (says_more or not is_ringing or each.kind != "given")
        for each in frames
    )


def log_as_done(done: Sequence[Memory], turn: Turn) -> tuple[Fact, ...]:
    """Each becomes a statement, so that it is asked about, exported and erased as any other deed is."""
    facts = []
    for reminder in (each for each in done if isinstance(each, Reminder) and not isinstance(each, Timer)):
        text = turn.phrases.reminder_was_done.format(what=reminder.as_said.rstrip(".。"))
        same = {"words": text, "happened": turn.at}
        frames = tuple(each.model_copy(update=same) for each in asked_for_by(reminder, turn))
        note = Annotation(reading=Reading(kind="deed"), frames=frames)
        fact = Fact(text=text, at=turn.at, annotation=note, private=reminder.private)
        fact = replace(fact, person=reminder.person) if reminder.private else fact
        facts.append(turn.box.facts.add(stamped(fact, turn)))
    return tuple(facts)


def with_what_follows(kept: Response, turn: Turn) -> Response:
    """Says how its span was taken, settles what has just rung, and offers to change a medicine's reminder."""
    fact, language = kept.sources[0], turn.language
    if not isinstance(fact, Fact) or fact.doubtful:
        return kept
    if all(each.kind == "task" for each in fact.frames):
        return kept.then(_had_already(fact, turn))
    spans = [say_span(each, fact.at, turn.at, language) for each in fact.frames if each.starts and not each.in_doubt]
    if fact.annotation and fact.annotation.role in ("event", "moved") and not fact.tells_of(OF_MEDICINES):
        return kept
    if spans := list(dict.fromkeys(filter(None, spans))):
        kept = kept.then(turn.phrases.span_taken_as.format(span=turn.phrases.next_stage.join(spans)))
    has_rung = turn.box.scheduler.last_rung(turn.view, turn.at, STILL_MEANT)
    if not (fact.tells_of((*OF_MEDICINES, "retracts")) or (has_rung and fact.tells_of(DEEDS))):
        return kept
    timeline = Timeline(turn.view)
    if entries := [each for each in timeline.log if each.fact.id == fact.id]:
        kept = _with_the_log(kept, entries, timeline, turn)
    for course in (each for each in timeline.courses if each.entries[-1].fact.id == fact.id):
        said = with_the_course(replace(kept, reply=""), course, timeline, turn)
        kept = replace(said, reply=kept.reply).then(said.reply * (said.reply not in kept.reply))
    return kept


def just_rung(turn: Turn, timeline: Timeline) -> list[Reminder]:
    rung = turn.box.scheduler.last_rung(turn.view, turn.at, STILL_MEANT)
    return [each for each in rung if not isinstance(each, Timer) and Task(each, timeline).was_due_lately(turn.at)]


def asked_for_by(reminder: Reminder, turn: Turn) -> list[Frame]:
    """Its task, as the deeds that would do it."""
    said, language = reminder.as_said, turn.language
    frames = turn.box.readings.tasks(said) if Task(reminder, Timeline(turn.view)).is_a_dose else []
    doses = [Frame(kind="given", words=said, who=each.who, medicine=each.medicine) for each in frames if each.medicine]
    return doses or [Frame(kind="did", words=said, what=language.retelling.tidy(said))]


def _had_already(plan: Fact, turn: Turn) -> str:
    """One who speaks of a medicine may be about to give it."""
    timeline = Timeline(turn.view)
    if not (named := timeline.nicknames.in_text(plan.text)):
        return ""
    lately = (each for each in timeline.log if each.was_done and turn.at - each.happened < SHORTLY)
    had = [each for each in lately if any(are_same(each.name, name) for name in named)]
    return f"{turn.phrases.had_lately} {Accounts(turn.view, turn.at).told(had[-1]).text}" if had else ""


def _with_the_log(kept: Response, entries: list[Entry], timeline: Timeline, turn: Turn) -> Response:
    scheduler, phrases, accounts = turn.box.scheduler, turn.phrases, Accounts(turn.view, turn.at)
    rung = just_rung(turn, timeline)
    done = [each for each in rung if any(map(Task(each, timeline).is_settled_by, entries))]
    if done := [each for each in done if all(turn.at - entry.happened <= STILL_MEANT for entry in entries)]:
        scheduler.settle(done, turn.at)
        said = turn.language.retelling.listed([say_what(each, turn.language) for each in done])
        kept = kept.then(phrases.marked_done.format(what=said) * (said not in kept.reply))
    if any(each.frame.kind == "retracts" and each.is_sure and (each.medicine or each.frame.what) for each in entries):
        is_left = any(each.frame.in_doubt and each.fact in turn.context.sources for each in timeline.log)
        return kept.then(phrases.both_kept if is_left else phrases.taken_back)
    twice = (
        other
        for entry in entries
        for other in timeline.log
        if entry.was_done and other.was_done and other.fact is not entry.fact and entry.is_a_dose and entry.name
        if (other.name, other.person) == (entry.name, entry.person)
        and abs(other.happened - entry.happened) < STILL_MEANT
    )
    earlier = next(twice, None)
    if earlier:
        return kept.then(phrases.told_already, accounts.told(earlier).text)
    return kept.then(*dict.fromkeys(against_the_course(each, timeline, turn) for each in entries if each.was_done))
