"""Entries and spans in words: the user's own, with the days that code worked out."""

from datetime import date, datetime, timedelta

from daemon.journal.records import Fact, Frame
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import REGIMEN, Wanted
from daemon.timeline.entries import Entry
from daemon.timeline.regimen import Dose
from daemon.times.recurrence import on_the_wall

SHORT_WORDS = 30
MOMENT = timedelta(seconds=1)


def near_day(day: date, today: date, language: Language) -> str:
    phrases = language.phrases
    near = {-1: phrases.yesterday, 0: phrases.today, 1: phrases.tomorrow}.get((day - today).days)
    return near or phrases.on_day.format(day=language.dates.say_day(day, today))


def say_when(due: datetime, now: datetime, language: Language) -> str:
    due = on_the_wall(due)
    day = near_day(due.date(), now.date(), language)
    return language.phrases.at_time.format(day=day, time=language.times.say_time(due))


def say_span(frame: Frame, told: datetime, now: datetime, language: Language) -> str:
    """Empty if it has none."""
    phrases, today = language.phrases, now.date()

    def day(moment: datetime) -> str:
        return near_day(moment.date(), today, language).removeprefix(phrases.on_day.format(day=""))

    first, is_later = frame.starts or told, bool(frame.starts and frame.starts > told)
    if frame.ends is None:
        return (phrases.span_from if first > now else phrases.span_since).format(day=day(first)) * is_later
    last = frame.ends - MOMENT
    if first.date() == last.date():
        return phrases.span_only.format(day=day(last))
    return (phrases.span_between if is_later else phrases.span_until).format(first=day(first), last=day(last))


def say_spans(fact: Fact, now: datetime, language: Language) -> str:
    """A sentence for the one span of a statement. Empty if it has none, or several."""
    spans = {say_span(each, fact.at, now, language) for each in fact.frames if each.starts and not each.in_doubt}
    if len(spans) != 1 or not all(spans):
        return ""
    return (language.phrases.span_was if fact.has_lapsed(now) else language.phrases.span_is).format(span=spans.pop())


def say_ago(frame: Frame, now: datetime, language: Language) -> str:
    """A sentence. It gives hours only if the deed's words give a time of day, or none but that of telling."""
    spec, happened = language.times.parse_time(frame.when, now), frame.happened or now
    is_exact = not frame.when or spec.clock or spec.same_time or (spec.offset and spec.offset.seconds)
    past = timedelta(seconds=now.timestamp() - happened.timestamp())
    if is_exact and timedelta(0) <= past < timedelta(days=2):
        minutes = timedelta(minutes=max(1, past // timedelta(minutes=1)))
        return language.retelling.sentence(language.phrases.ago.format(length=language.times.say_duration(minutes)))
    days = (now.date() - happened.date()).days
    return language.retelling.sentence(language.phrases.days_ago.format(count=days)) if days > 1 else ""


def say_clause(entry: Entry, now: datetime, view: View) -> str:
    """With its medicine, if that was in another clause."""
    language, fact = view.language, entry.fact
    is_short = len(language.tokens.words(fact.text)) <= SHORT_WORDS
    # "All but the furosemide" and "no she hasn't, that was yesterday" make no sense in pieces.
    if entry.frame.happened and (is_short or any(each.kind == "retracts" for each in fact.frames)):
        said = say_statement(fact, now, view)
        is_named = entry.medicine.casefold() in said.casefold() or entry.frame.medicine
        return said if is_named else language.phrases.of_medicine.format(medicine=entry.medicine, said=said)
    begins_another = any(
        each.kind == "takes" and each.medicine != entry.medicine for each in fact.frames if each.medicine
    )
    is_all_of_it = entry.frame.medicine and not fact.frames[1:]  # its other clauses may say what else to do
    if is_short and (is_all_of_it or (entry.frame.kind == "stops" and begins_another)):
        return say_statement(fact, now, view)
    said, is_unnamed = _retold(entry.frame.words, fact, now, view), entry.medicine and not entry.frame.medicine
    return language.phrases.of_medicine.format(medicine=entry.medicine, said=said) if is_unnamed else said


def say_statement(fact: Fact, now: datetime, view: View) -> str:
    return _retold((fact.annotation and fact.annotation.wording) or fact.as_said, fact, now, view)


def say_told(entry: Entry, now: datetime, view: View) -> str:
    """With who told it and when: a deed to the minute, and a state with its span."""
    language, phrases, fact = view.language, view.language.phrases, entry.fact
    is_recent = entry.frame.happened and abs(now - fact.at) < timedelta(days=7)
    when = say_when(fact.at, now, language) if is_recent else near_day(fact.at.date(), now.date(), language)
    phrase = (
        phrases.you_told_me if fact.person == view.person else phrases.they_told_me if fact.person else phrases.was_told
    )
    said = phrase.format(when=when, name=(fact.person or "").title(), said=say_clause(entry, now, view))
    span = say_span(entry.frame, fact.at, now, language)
    return " ".join(map(language.retelling.sentence, filter(None, [said, span and phrases.span_is.format(span=span)])))


def say_dose(dose: Dose, now: datetime, view: View) -> str:
    """In the clause's own words if they are the whole of it, and no more. Otherwise by its parts."""
    language, entry, frame = view.language, dose.entry, dose.entry.frame
    span, is_alone = say_span(frame, entry.fact.at, now, language), _sharing(entry) == 1
    if frame.kind == "takes" and frame.medicine and is_alone and not (span or dose.entries[1:]):
        return language.retelling.sentence(say_clause(entry, now, view))
    if not entry.medicine:  # the model may have missed its name
        return say_told(entry, now, view)
    timed = dose.time_from.frame
    when = (
        ""
        if timed.has_a_span(dose.time_from.fact.at) and not (timed.since or timed.until or dose.timing)
        else timed.when
    )
    parts = [
        entry.medicine,
        dose.amount_from.frame.amount,
        when,
        dose.note_from.frame.note,
        "" if frame.ends else frame.until,
    ]
    said = [_retold(words, entry.fact, now, view) for words in parts if words]
    whole = language.retelling.sentence(language.phrases.comma.join(filter(None, [*said, span])))
    unsaid = (each for each in dose.entries if _says_more(each.frame, language))
    return " ".join([whole, *(say_told(each, now, view) for each in unsaid)])


def _sharing(entry: Entry) -> int:
    """How many frames its clause has."""
    return sum(each.words == entry.frame.words for each in entry.fact.frames)


def _says_more(frame: Frame, language: Language) -> bool:
    """Whether a condition or a "not" stands outside its roles."""
    rest = frame.words
    for words in (frame.note, frame.when, frame.since, frame.until, frame.amount):
        rest = rest.replace(words, " ") if words else rest
    has_a_condition = set(language.tokens.words(rest)).intersection(language.vocabulary.provisos)
    return bool(has_a_condition) or language.tokens.is_negative(rest)


def _retold(words: str, fact: Fact, now: datetime, view: View) -> str:
    language = view.language
    words = language.people.said_of(words, fact.person) if fact.person and fact.person != view.person else words
    said = language.retelling.retell(words)
    # "Eight in one day" is a limit, and names no day.
    limits = (language.retelling.retell(each.note) for each in fact.frames if each.kind in REGIMEN and each.note)
    limit = next((each for each in limits if each in said and language.questions.holds(each, Wanted.NUMBER)), "\n")
    dated = (
        language.dates.with_dates(each, fact.at, now.date(), is_ahead=fact.looks_ahead) for each in said.split(limit)
    )
    return limit.join(dated)
