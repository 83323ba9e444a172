"""What the box adds when it is told of a medicine: a conflict, a doubt, or an offer to change its reminder."""

from dataclasses import replace
from datetime import timedelta

from daemon.dialogue.context import Choice
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Reminder
from daemon.journal.reminders import pending
from daemon.journal.spans import midnight
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_entry
from daemon.timeline.accounts import Accounts
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import are_same, is_common
from daemon.timeline.regimen import Course
from daemon.timeline.timeline import Timeline
from daemon.times.timespec import TimeOfDay, TimeSpec
from daemon.understanding import intents


def with_the_course(kept: Response, course: Course, timeline: Timeline, turn: Turn) -> Response:
    entry, phrases = course.entries[-1], turn.phrases
    if not entry.is_sure:
        return kept.then(phrases.not_sure_of_change * (len(course.entries) > 1))
    if course.at(turn.at).is_in_conflict and entry.frame.has_begun(turn.at, turn.at):
        older = [each for each in course.at(turn.at).entries if each.fact is not entry.fact]
        told = Accounts(turn.view, turn.at).told(older[-1]).text if older else ""
        return kept.then(phrases.differs.format(said=told) * bool(older))
    is_first = not course.entries[1:] and entry.frame.kind in ("changes", "stops")
    has_others = any(entry.is_of(each.person) and each is not course for each in timeline.courses)
    is_new = is_first and entry.frame.kind == "changes" and any(each.kind == "stops" for each in entry.fact.frames)
    if (
        is_first
        and has_others
        and not is_new
        and not is_common(course.name, turn.language)
        and (course.name or not entry.medicine)
    ):
        return kept.then(_which_medicine(entry, turn))
    own = [each for each in pending(turn.view) if course in Task(each, timeline).courses()]
    is_in_stages = any(each.fact is entry.fact for each in course.entries[:-1])
    if kept.pending or is_in_stages or not own or not entry.is_news or len(Task(own[0], timeline).courses()) > 1:
        return kept
    if (offer := _offer(entry, own, turn)) is None:
        return kept
    question, intent, chosen = offer
    request = replace(turn.request, intent=intent, sure=True, text="")
    said = " ".join(say_entry(each, turn.at, turn.language) for each in chosen).rstrip(".。")
    return replace(kept.then(question.format(entry=said)), pending=Choice(request, tuple(chosen), together=True))


def against_the_course(given: Entry, timeline: Timeline, turn: Turn) -> str:
    """What to say of a dose that was given, if it is not what the box has set down. Either may be the mistake."""
    language, accounts = turn.language, Accounts(turn.view, turn.at)
    theirs = [each for each in timeline.courses if given.is_of(each.person)]
    own = [each for each in theirs if are_same(given.name, each.name)]
    if given.name and theirs and not own and not is_common(given.name, language):
        is_new = not any(each.name == given.name and each.fact is not given.fact for each in timeline.entries)
        return _which_medicine(given, turn) * is_new
    if len(own) != 1 or own[0].coming(given.happened) or given.happened.date() != turn.at.date():
        return ""
    standing, amount = own[0].at(given.happened), language.amounts.in_figures(given.frame.amount)
    usual = [language.amounts.in_figures(each.amount_from.frame.amount) for each in standing.doses]
    differs = amount[1:] and usual and all(each[1:] == amount[1:] and each != amount for each in usual)
    if (standing.stop or differs) and not standing.besides:
        return turn.phrases.differs.format(said=accounts.standing(own[0], turn.at).text)
    return ""


def _which_medicine(entry: Entry, turn: Turn) -> str:
    said = turn.language.retelling.retell(entry.medicine)
    return turn.phrases.which_medicine_is.format(name=said) if entry.name else turn.phrases.which_medicine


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
