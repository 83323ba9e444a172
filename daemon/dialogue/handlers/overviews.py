"""Questions that gather several memories: what is on, what is next, what is known, what was talked about."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from daemon.answering.medicines import Medicines
from daemon.dialogue.handlers.common import ask_which, recite
from daemon.dialogue.handlers.questions import with_doubt_of_dates
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import reminders
from daemon.journal.records import Memory, Timer
from daemon.journal.updates import Updates
from daemon.language.meaning import DOSES
from daemon.scheduling.calendar import Calendar, Event
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_entry, say_what
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_when
from daemon.times.recurrence import on_the_wall
from daemon.understanding import intents

WEEK = timedelta(days=7)
MOST_ON = 6


@handle.register
def overview(intent: intents.Overview, turn: Turn) -> Response:
    """One that finds nothing is tried as any other question."""
    question = turn.box.readings.question(turn.request.text, turn.at)
    is_of_own_words = intent.when.has_day and turn.language.people.first_person(turn.request.text)
    if is_of_own_words and question.form == "told":
        return turn.instead(
            intents.Ask(turn.request.text)
        )  # "what did I tell you on Monday" wants the words themselves
    if question.doses and intent.kind != "about":  # "what's due next"
        return turn.instead(intents.Ask(turn.request.text))
    turn.box.update_finder.catch_up()
    gather = {"about": _about, "recap": _recap, "agenda": _agenda, "next": _next, "until": _next}[intent.kind]
    is_plausible = turn.request.sure or intent.kind != "recap"
    if is_plausible and (response := gather(intent, turn)):
        return with_doubt_of_dates(response, turn, names_a_day=intent.kind in ("agenda", "until"))
    if intent.kind == "recap" and not intent.when and turn.request.sure:
        return Response(turn.phrases.no_conversation)
    answer = turn.instead(intents.Ask(turn.request.text))
    nothing = {"agenda": turn.phrases.nothing_on, "recap": turn.phrases.no_conversation}.get(intent.kind)
    return Response(nothing) if nothing and turn.request.sure and not answer.known else answer


def calendar_of(turn: Turn) -> Calendar:
    turn.box.annotator.catch_up(turn.language.vocabulary.calendar)
    return Calendar(turn.view)


def _about(intent: intents.Overview, turn: Turn) -> Response | None:
    meant = turn.request.entities or turn.scope.answerer.references.meant_by(intent.what)
    if meant[1:] and not turn.request.entities:
        return ask_which(meant, turn)
    facts, retell = turn.scope.overviews.about(intent.what, meant, turn.at), turn.scope.answerer.renderer.retell
    timeline = Timeline(turn.view)
    courses = [each for each in timeline.courses if any(entry.fact in facts for entry in each.entries)]
    medicines = Medicines(timeline, turn.scope.answerer.renderer, turn.at)
    taken = [
        medicines.taken(each.person, each.name, turn.at)
        for each in courses
        if each.entries[1:] or each.entries[0].is_news
    ]
    said = {fact for each in taken for fact in each.sources} | {
        e.fact for each in courses for e in each.entries if each.entries[1:]
    }
    logged = {each.fact for each in timeline.entries if each.frame.kind in (*DOSES, "retracts")}
    parts = [(each.text, each.sources[0]) for each in taken if each.sources]
    parts += [(retell(fact, turn.at), fact) for fact in facts if fact not in said | logged]
    return recite(parts, turn) if parts else None


def _recap(intent: intents.Overview, turn: Turn) -> Response | None:
    today = turn.at.date()
    said = turn.scope.overviews.summaries(*intent.when.days(turn.at, past=True) or (today - WEEK, today), turn.at)
    return Response(" ".join(said), known=True) if said else None


def _agenda(intent: intents.Overview, turn: Turn) -> Response | None:
    if intent.when.unread or intent.when.event:  # better no agenda than another day's
        return None
    on = entries_on(*intent.when.days(turn.at) or (turn.at.date(), turn.at.date() + WEEK), turn)
    return recite(on, turn, MOST_ON) if on else None


def entries_on(first: date, last: date, turn: Turn) -> list[tuple[str, Memory]]:
    """The events and the reminders of those days, in order."""
    language, now, calendar = turn.language, turn.at, calendar_of(turn)
    entries: list[tuple[datetime, str, Memory]] = [
        (event.starts, _say(event, turn), event.sources[-1])
        for event in calendar.between(first, last, each=WEEK.days)
        if not event.is_only_dated or turn.scope.overviews.is_current(event.sources[0], now)
    ]
    timeline = Timeline(turn.view)
    for reminder in reminders.pending(turn.view):
        span = max(now, datetime.combine(first, time.min)), datetime.combine(last, time.max)
        times = reminder.schedule.between(*span, 2) if reminder.schedule and not isinstance(reminder, Timer) else []
        if times:
            once = turn.phrases.entry.format(when=say_when(times[0], now, language), what=say_what(reminder, language))
            said = say_entry(reminder, now, language) if times[1:] else once
            entries.append(
                (on_the_wall(times[0]), Task(reminder, timeline).with_changes(said, times[0], now), reminder)
            )
    return [(said, memory) for _, said, memory in sorted(entries, key=lambda entry: entry[0])]


def _next(intent: intents.Overview, turn: Turn) -> Response | None:
    calendar, bridging = calendar_of(turn), turn.language.statements.bridging_terms
    # With no subject it is the very next event, unless the subject was missed: another event must not stand in.
    about = intent.what or (turn.request.text if len(bridging(turn.request.text)) > 1 else "")
    event = calendar.next(about, turn.at)
    response = Response(_say(event, turn), event.sources[::-1], known=True) if event else None
    if intent.kind == "next":
        return response
    if event and response and intent.what:
        return replace(response, reply=f"{_days_until(event.starts.date(), turn)} {response.reply}")
    if not turn.language.questions.has_question_word(turn.request.text):
        return None
    named = turn.language.times.parse_time(intent.what, turn.at) if intent.what else intent.when
    day = named.day(turn.at) if named and not named.unread else None
    return Response(_days_until(day, turn), category="command") if day and day >= turn.at.date() else None


def _say(event: Event, turn: Turn) -> str:
    """A later statement may have changed it in words that the calendar could not read."""
    said, change = Calendar(turn.view).say(event, turn.at), Updates(turn.view).latest(event.sources[-1])
    if change is None or event.schedule:
        return said
    return f"{said} {turn.phrases.but_since.format(said=turn.scope.answerer.renderer.retell(change.later, turn.at))}"


def _days_until(day: date, turn: Turn) -> str:
    days, phrases = (day - turn.at.date()).days, turn.phrases
    near = {0: phrases.today, 1: phrases.tomorrow}.get(days)
    return turn.language.retelling.sentence(near or phrases.days_until.format(count=days))
