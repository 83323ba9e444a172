"""English time expressions: the rules that read them, and the wording that says a schedule back."""

import re
import unicodedata
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import lru_cache

from jellyfish import damerau_levenshtein_distance
from num2words import num2words

from daemon.language.en.dates import MONTHS, WEEKDAYS, say_day
from daemon.language.en.numbers import CARDINALS, ORDINAL, value
from daemon.language.en.retelling import listed
from daemon.language.en.tokens import HESITATIONS, any_of
from daemon.times.recurrence import LAST, REAL_TIME, WORKDAYS, Outline, Pattern, Schedule
from daemon.times.scanner import Link, Part, Reader, clock_of, every, scan, weekday_range
from daemon.times.timespec import (
    AFTERNOON,
    BEDTIME,
    BREAKFAST,
    DAY,
    DAYTIME,
    DINNER,
    END_OF_DAY,
    EVENING,
    LUNCH,
    MORNING,
    NIGHT,
    SMALL_HOURS,
    SPAN_OF,
    WEEKEND,
    Duration,
    Period,
    TimeOfDay,
    TimeSpec,
)

Match = re.Match[str]

PERIODS = {
    "morning": MORNING, "afternoon": AFTERNOON, "evening": EVENING, "night": NIGHT, "first thing": Period(480, 0, True),
    "breakfast": BREAKFAST, "lunch": LUNCH, "tea": Period(1020, 12, True), "dinner": DINNER, "supper": DINNER,
    "bed": BEDTIME, "last thing": BEDTIME, "end of the day": Period(1020, 12, True),
}  # fmt: skip
HOLIDAYS = {
    "christmas": (12, 25), "christmas day": (12, 25), "christmas eve": (12, 24), "boxing day": (12, 26),
    "new year's eve": (12, 31), "new year's day": (1, 1), "new year's": (1, 1), "halloween": (10, 31),
    "valentine's day": (2, 14), "bonfire night": (11, 5),
}  # fmt: skip
ADVERBS = {"hourly": "every hour", "daily": "every day", "nightly": "every night", "weekly": "every week",
           "fortnightly": "every fortnight", "monthly": "every month", "quarterly": "every 3 months",
           "yearly": "every year", "annually": "every year", "everyday": "every day"}  # fmt: skip
SYNONYMS = {
    **{name[:size]: name for name in (*WEEKDAYS, *MONTHS) for size in (3, 4, 5) if size < len(name)},
    **{short + s: unit for unit, short in (("second", "sec"), ("minute", "min"), ("hour", "hr")) for s in ("", "s")},
    **ADVERBS, "weds": "wednesday", "wk": "week", "wks": "weeks", "tmrw": "tomorrow", "tmr": "tomorrow",
    "tmw": "tomorrow", "tomoz": "tomorrow", "2moro": "tomorrow", "2morrow": "tomorrow", "2day": "today",
    "2nite": "tonight", "2night": "tonight", "nite": "night", "morn": "morning", "wknd": "weekend", "nxt": "next",
    "wkdays": "weekdays", "tonite": "tonight", "each": "every", "alternate": "every other", "midday": "noon",
    "till": "until", "til": "until", "thru": "through", "once": "1 times", "twice": "2 times", "thrice": "3 times",
    "oclock": "o'clock", "an": "a", "xmas": "christmas", "&": "and", "@": "at", "passed": "past",
    "arvo": "afternoon", "mwf": "mondays wednesdays fridays",
}  # fmt: skip
# A word that is a slip or two away from one of these is taken for it, unless it is a word of its own.
OFTEN_MISSPELT = (
    *WEEKDAYS, *(month for month in MONTHS if len(month) > 6), "tomorrow", "tonight", "morning", "afternoon",
    "evening", "midnight", "weekend", "minute", "minutes", "seconds",
)  # fmt: skip
NOT_MISSPELT = set("sundae sundry sturdy mayday midday someday mourning moaning mooning weakened weekly".split())
SHIFTS = {"this": 0, "the": 0, "this coming": 0, "next": 1, "the following": 1, "last": -1}
SHARES = {"half": 0.5, "quarter": 0.25, "3 quarters": 0.75, "1/2": 0.5, "1/4": 0.25, "3/4": 0.75}
VAGUE = {"a": 1, "another": 1, "couple": 2, "few": 3}
EDGES = {"start": 0, "beginning": 0, "early": 0, "middle": 1, "mid": 1, "end": 2}
FILLERS = HESITATIONS | set(
    "at on in of the a for to by about around approximately roughly like say please sharp exactly ish time o'clock it"
    " is it's just only sometime some during over then also all total maybe let's ok okay , -".split()
)

WEEKDAY, MONTH, SHIFT = any_of(WEEKDAYS), any_of(MONTHS), any_of(SHIFTS)
UNIT, SHARE, CARDINAL = any_of(SPAN_OF), any_of(SHARES), any_of(CARDINALS)
AMOUNT = (
    rf"(?:(?:a )?(?P<share>{SHARE})(?: of)?(?: a)?|(?:a )?(?P<count>\d{{1,4}}(?:\.\d\d?)?|a|another|couple|few)(?: of)?"
    rf"(?: (?:and )?(?:a )?(?P<more>{SHARE}))?)(?: more| extra| fewer| less)? (?P<unit>{UNIT})(?:s'?|'s)?"
    rf"(?: and (?:a )?(?P<rest>{SHARE})(?! (?:of )?(?:a )?{UNIT}))?"
)
ANY_AMOUNT = re.sub(r"\?P<\w+>", "?:", AMOUNT)
# The number that ends "an hour and ten" is of the next smaller unit.
LENGTH = rf"(?P<length>{ANY_AMOUNT}(?: (?:and |, )?{ANY_AMOUNT}){{0,3}}(?: (?:and )?[1-5]?\d(?= $| before | after ))?)"
MERIDIEM = r"(?: o'clock)?(?: (?P<meridiem>[ap])m)?"
DAY_NUMBER = rf"(?:{ORDINAL}|\d\d?(?! [ap]m| o'clock| {UNIT}| times))"
YEAR = r"(?: ,| of)?(?: (?P<year>20[2-9]\d|19[7-9]\d|20 [2-9]\d)(?! [ap]m))?"
NTH = r"(?:first|second|third|fourth|fifth|1st|2nd|3rd|4th|5th|last)"
# These run in order, over words that have a space on each side.
REWRITES = (
    (r" ([ap]) m(?= )", r" \1m"),
    (r"(?<=\d) h(?= )", " hour"),
    (r"(?<=\d) m(?= )", " minute"),
    (r"(?<=\d) s(?= )", " second"),
    (r"(?<=\d) ([ap])(?= $)", r" \1m"),
    (r" (\d+|few) nights", r" \1 days at night"),
    (r" (?:next fortnight|fortnight ahead)", " next 2 weeks"),
    (r" morning (?:, )?noon", " morning and noon"),
    (r"(?:(?<=day)|(?<=tomorrow)|(?<=this)) eve(?= )", " evening"),
    (r" end of day", " end of the day"),
    (r" week ahead", " next 7 days"),
    (r" every quarter(?! of| hour)", " every 3 months"),
    (r" (\d\d?) and (?:a )?half(?= $| in | [ap]m)", r" \1:30"),
    (r"^ (?:more|less|minus|plus|with)(?= \d| a | half)", ""),
    (r"^ since (.*)", r" since \1until today "),
    (rf"^ last (?={MONTH})", " "),
    (r" m (?:- )?f(?= )", " weekdays"),
    (r" o clock", " o'clock"),
    (r" (?:oh|o|0) (\d)(?= )", r" 0\1"),
    (r" (\d+) point (\d)(?= )", r" \1.\2"),
    (r"^ 4 (?=(?:\d+|a|half|half a) (?:second|minute|hour))", " for "),  # a recogniser's "four ten minutes"
    (r" (quarter|at (?:5|10|20|25)) (?:2|too) (?=\d)", r" \1 to "),
    (r" (at|past|half) for(?= )(?! a | \d)", r" \1 4"),
    (r"^((?: for| in| a)*) twenty second $", r"\1 20 second "),
    (r" between ((?:\S+ ){1,5}?)and ", r" from \1until "),
    (r" from (\d\S*) to ", r" from \1 until "),
    (r" (?:a extra|a further|a additional|another)(?= \d| half| quarter| couple| few)", ""),
    (r" (?:a extra|a further|a additional)", " a"),
)


@lru_cache(maxsize=4096)
def _respelt(word: str) -> str:
    if word in SYNONYMS or word in NOT_MISSPELT or {word, word.removesuffix("s"), f"{word}s"} & {*OFTEN_MISSPELT}:
        return SYNONYMS.get(word, word)
    slips = {each: damerau_levenshtein_distance(word, each) for each in OFTEN_MISSPELT if each[0] == word[0]}
    near = [each for each in slips if slips[each] <= 1 + (len(each) > 7 or word.endswith("day"))]
    best = [each for each in near if slips[each] == min(slips.values())]
    return best[0] if len({each.removesuffix("s") for each in best}) == 1 else word  # "thuesday" may be either


def _normalised(text: str) -> str:
    """Lower-case words with a space after each, cardinal numbers in digits, and one spelling for each thing."""
    text = unicodedata.normalize("NFKC", text.replace("½", " 1/2")).casefold().replace("’", "'").replace("–", "-")
    text = re.sub(r"-(?=(?:tue|wed|thu|fri|sat|sun))", " - ", text)
    text = re.sub(r"(?<=[a-z])-(?=[a-z])|(?<=\d)-(?=[a-z])|(?<=\d\d)t(?=\d\d:)|(?<=\d[hm])(?=\d)", " ", text)
    found = re.findall(
        r"\d{4}-\d\d-\d\d|2(?:mor|ni|day\b)\w*|\d+(?:st|nd|rd|th)\b|\d+(?:[.:/]\d+)*|[^\W\d_][\w']*|[-,&@]", text
    )
    found = [re.sub(rf"^({WEEKDAY}|today|tomorrow|tonight)'s$|^({CARDINAL})ish$", r"\1\2", word) for word in found]
    text = f" {' '.join(map(_respelt, found))} "
    text = re.sub(rf" (?!{ORDINAL} (?<!thirty second ))({CARDINAL})(?= )", lambda m: f" {CARDINALS[m[1]]}", text)
    text = re.sub(r" (?:(a|\d\d?) )?(hundred|thousand)(?: (?:and )?(\d\d?))?(?= )", _large_number, text)
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.lstrip()


def _large_number(match: Match) -> str:
    """ "Two hundred" may be a dose, and is a time of day only as in "at oh two hundred hours"."""
    number = int((match[1] or "1").replace("a", "1")) * (100 if match[2] == "hundred" else 1000) + int(match[3] or 0)
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_a_time = number >= 1300 or not before or before.endswith((" at", " 0", " oh")) or after.startswith(" hours")
    return f" {number}" if is_a_time else f" {number}.0"


def _span(match: Match) -> Duration:
    amounts = []
    for each in re.finditer(AMOUNT, match["length"]):
        count = SHARES.get(each["share"]) or VAGUE.get(each["count"]) or float(each["count"])
        amounts.append((count + SHARES.get(each["more"], 0) + SHARES.get(each["rest"], 0), each["unit"]))
    if rest := re.search(r" (\d+)$", match["length"]):
        amounts.append((int(rest[1]), {"hour": "minute", "minute": "second"}.get(amounts[-1][1], "day")))
    return Duration.of(amounts)


def _clock(match: Match, hour: str, minute: int = 0, shift: int = 0) -> TimeOfDay | None:
    if hour in ("noon", "midnight"):
        return TimeOfDay((DAY if hour == "midnight" else DAY // 2) + shift)
    number, meridiem = int(hour), match["meridiem"]
    if meridiem == "a" and number > 12:
        return None
    if meridiem:
        number = number % 12 + 12 * (meridiem == "p") if number < 24 else 99
    clock = clock_of(number, minute, exact=bool(meridiem) or hour.startswith("0"))
    return clock and clock._replace(minutes=(clock.minutes + shift) % (DAY // 2 if clock.either_half else 2 * DAY))


def _part_minutes(said: str) -> int:
    return {"half": 30, "quarter": 15}.get(said) or int(said)


def _part_hour(match: Match) -> TimeOfDay | None:
    minutes = _part_minutes(match["part"])
    return _clock(match, match["hour"], shift=minutes if match["side"] in ("past", "after") else -minutes)


def _date(month: int, day: int, year: str | None) -> TimeSpec | None:
    number = int((year or "0").replace(" ", ""))
    is_valid = month <= 12 and 0 < day <= 31
    return TimeSpec(monthdays=(day,), month=month, year=number + 2000 * (0 < number < 100)) if is_valid else None


def _named_date(match: Match) -> TimeSpec | None:
    return _date(MONTHS.index(match["month"]) + 1, value(match["day"]), match["year"])


def _slashed_date(match: Match) -> TimeSpec | None:
    """Countries differ on whether the day or the month comes first, so only what can't be mistaken is read."""
    month, day = sorted((int(match[1]), int(match[2])))
    return _date(month, day, match[3]) if month and (day > 12 or day == month) else None


def _date_range(match: Match) -> list[Part] | None:
    first, last = (_date(MONTHS.index(match["month"]) + 1, value(match[end]), None) for end in ("day", "last"))
    return [first, Link.UNTIL, last] if first and last else None


def _nth_weekday(match: Match) -> TimeSpec:
    nth = tuple(LAST if each == "last" else value(each) for each in re.findall(NTH, match["nth"]))
    weekdays = (WEEKDAYS.index(match["day"]),) if match["day"] in WEEKDAYS else WORKDAYS
    return TimeSpec(nth=nth, weekdays=weekdays, recurs=match["any"] is not None)


def _edge(match: Match) -> TimeSpec:
    """The start, the middle or the end of a week, a month or a year."""
    edge = EDGES[match[1]]
    if match[2] == "week":
        return TimeSpec(weekdays=(2 * edge,))
    return TimeSpec(monthdays=((1, 15, LAST)[edge],), month=(1, 6, 12)[edge] * (match[2] == "year"))


def _period(match: Match) -> list[Part]:
    period = PERIODS[match["name"]]
    shift = {"before": -30 * (period != BEDTIME), "after": 60 if period.is_meal else 0, "early": -120, "late": 120}.get(
        match["side"], 0
    )
    return [period._replace(usual=period.usual + shift), *[TimeSpec(recurs=True)] * bool(match["plural"])]


def _day_beside(match: Match) -> list[Part]:
    """The day before an event, the night after it, or the morning of it."""
    days = {"before": -1, "after": 1, "of": 0}[match[2]] * (7 if match[1] == "week" else 1)
    return [TimeSpec(offset=Duration(days=days), anchored=True), *filter(None, [PERIODS.get(match[1])])]


def _meals(match: Match) -> list[Part]:
    shift = {"before": -30, "after": 60}.get(match[1], 0)
    return [TimeSpec(recurs=True), *(meal._replace(usual=meal.usual + shift) for meal in (BREAKFAST, LUNCH, DINNER))]


def _interval(said: str | None) -> int:
    return 2 if said == "other" else value(said or "0")


READERS: tuple[tuple[str, Reader], ...] = (
    (r"^(?:for |to |by )?(\d{1,3})(?= $)", lambda m: [TimeSpec(number=int(m[1])), *filter(None, [_bare(m[1])])]),
    (r"^(?:in (\d{1,3})|(?:for )?(\d{1,3}) more)(?= $)",
     lambda m: TimeSpec(number=int(m[1] or m[2]), lasting=Duration(seconds=60 * int(m[1] or m[2])))),
    (r"from now on|from then on|onwards?|going forward", lambda _: []),
    # Recurrences.
    (rf"(\d\d?) (?:times|x) (?:a|per|every) ({UNIT})", lambda m: every(Duration.of([(1, m[2])]), int(m[1]))),
    (r"([1-9]\d{0,2}) (?:more )?(?:times|doses)", lambda m: TimeSpec(count=int(m[1]))),
    (rf"(?P<nth>{NTH}(?: and (?:the )?{NTH})?) (?P<day>{WEEKDAY}|weekday|working day|business day)s?"
     rf"(?:(?P<any> (?:of|in) (?:the|a) month)|(?= (?:of|in) (?:{MONTH}|every|{SHIFT} month)| every month))",
     _nth_weekday),
    (rf"every(?= {NTH}(?: and (?:the )?{NTH})? (?:{WEEKDAY}|\w+ day|weekday) (?:of|in) )",
     lambda _: TimeSpec(recurs=True)),
    (rf"(?P<any>every |(?=\w+ and ))(?P<nth>first|1st|last|{NTH} and {NTH}) (?P<day>{WEEKDAY})s?", _nth_weekday),
    (rf"every (?:single )?(?:(other|{ORDINAL}) )?({UNIT})(?! and a | of the (?!week))(?: of the week)?",
     lambda m: every(Duration.of([(_interval(m[1]) or 1, m[2])]))),
    (r"every hour and a half", lambda _: every(Duration(seconds=5400))),
    (rf"every {LENGTH}", lambda m: every(_span(m))),
    (rf"every(?! {ANY_AMOUNT} )(?: (other|{ORDINAL}|\d)(?= {WEEKDAY}| weekend| night| morning| evening))?",
     lambda m: TimeSpec(recurs=True, interval=_interval(m[1]))),
    (r"(?:and )?(?:repeat(?:s|ing|ed)?(?: it)?|recurring)", lambda _: TimeSpec(recurs=True)),
    (r"(?:for the rest of|all) (?:(the|this|next) )?(week|month)",
     lambda m: TimeSpec(recurs=True, within=(m[2], SHIFTS[m[1] or "this"]))),
    (r"on the hour", lambda _: TimeSpec(minute=0)),
    (r"(?:during|throughout|in|through) the day(?:time)?", lambda _: [DAYTIME[0], Link.UNTIL, DAYTIME[1]]),
    # Times that begin like lengths.
    (rf"(?:a )?(?P<part>half|quarter|\d\d?)(?: minutes?)? (?P<side>past) (?P<hour>\d\d?|noon|midnight){MERIDIEM}",
     _part_hour),
    (rf"(?:a )?(?P<part>quarter|5|10|20|25|\d\d?(?= minute))(?: minutes?)? (?P<side>to|until|of|after|before) "
     rf"(?P<hour>\d\d?|noon|midnight)(?! {UNIT}| \d| {MONTH}){MERIDIEM}", _part_hour),
    (rf"half (\d\d?){MERIDIEM}", lambda m: _clock(m, m[1], 30)),
    (r"(?:a )?(half|quarter|5|10|20|25) (past|to)(?= $| every)",
     lambda m: TimeSpec(minute=_part_minutes(m[1]) * (1 if m[2] == "past" else -1) % 60)),
    # Lengths and offsets.
    (r"(?:the )?day (after tomorrow|before yesterday)", lambda m: TimeSpec(ahead=2 if "after" in m[1] else -2)),
    (r"(?:the )?night before last", lambda _: [TimeSpec(ahead=-2), NIGHT]),
    (r"(?:the )?(week|month|year) (after next|before last)",
     lambda m: TimeSpec(within=(m[1], 2 if "after" in m[2] else -2))),
    (r"(?:(?<=the )|^)(day|week(?! of)|morning|evening|night) (before|after|of)", _day_beside),
    (r"(?<=for the )(?:next|coming) (week|month|year)", lambda m: TimeSpec(stretch=Duration.of([(1, m[1])]))),
    (rf"(?:next|coming|(last|past)) {LENGTH}", lambda m: TimeSpec(stretch=_span(m).signed(-1 if m[1] else 1))),
    (rf"(?:in |after )?{LENGTH} from now", lambda m: TimeSpec(offset=_span(m))),
    (rf"{LENGTH} ago", lambda m: TimeSpec(offset=_span(m).signed(-1))),
    (rf"(?:in |with a )?{LENGTH} (?:(before(?:hand)?|earlier|early|sooner|forward|ahead(?: of)?|prior(?: to)?"
     r"|in advance"
     r"|heads up|warning|notice)"
     rf"|after|later|back|from(?= today| tomorrow| {WEEKDAY}| next| this))",
     lambda m: None if "from" in m[0] and m.string.endswith("for ", 0, m.start())
     else TimeSpec(offset=_span(m).signed(-1 if m[2] else 1), anchored=True)),
    (rf"(?:(forward|earlier)|back|later|^by)(?: by)? {LENGTH}",
     lambda m: TimeSpec(offset=_span(m).signed(-1 if m[1] else 1), anchored=True)),
    (rf"(?<!for )(?P<length>(?:a|\d) (?:week|fortnight)s?)(?= (?:on |this |next )?(?:{WEEKDAY}|today|tomorrow))",
     lambda m: TimeSpec(offset=_span(m), anchored=True)),
    (r"(?:(?<=day )|(?<=tomorrow ))(week|fortnight)",
     lambda m: TimeSpec(offset=Duration.of([(1, m[1])]), anchored=True)),
    (rf"(?:in|after|within) (?:about |around |like |just )?{LENGTH}", lambda m: TimeSpec(offset=_span(m))),
    (rf"{LENGTH}(?: more| longer| extra| less)?", lambda m: TimeSpec(lasting=_span(m))),
    # Days.
    (r"(\d{4})[-/](\d\d?)[-/](\d\d?)", lambda m: _date(int(m[2]) or 13, int(m[3]), m[1])),
    (r"(\d\d?)/(\d\d?)(?:/(\d\d|\d{4}))?", _slashed_date),
    (rf"(?P<month>{MONTH}) (?P<day>{DAY_NUMBER}) (?:-|to|through) (?P<last>{DAY_NUMBER})(?! {MONTH})", _date_range),
    (rf"(?P<day>{DAY_NUMBER}) (?:of )?(?P<month>{MONTH})(?! the| {ORDINAL}){YEAR}", _named_date),
    (rf"(?P<month>{MONTH}) (?:the )?(?P<day>{DAY_NUMBER}){YEAR}", _named_date),
    (rf"({MONTH}){YEAR}", lambda m: TimeSpec(month=MONTHS.index(m[1]) + 1, year=int((m[2] or "0").replace(" ", "")))),
    (r"(?<=in )(20\d\d)", lambda m: TimeSpec(year=int(m[1]))),
    (any_of(HOLIDAYS), lambda m: _date(*HOLIDAYS[m[0].strip()], None)),
    (rf"({any_of(EDGES)})(?= (?:of )?(?:{SHIFT} |every )?(week|month|year|{MONTH}) )", _edge),
    (r"last day(?= of)", lambda _: TimeSpec(monthdays=(LAST,))),
    (rf"({ORDINAL})(?! thing)(?: day(?= of))?", lambda m: _date(0, value(m[1]), None)),
    (rf"({WEEKDAY})(s)? (?:to|through|until|-) ({WEEKDAY})(?(2)s)(?! (?:, )?{MONTH}| the {ORDINAL})",
     lambda m: weekday_range(WEEKDAYS.index(m[1]), WEEKDAYS.index(m[3]))),
    (rf"next ({WEEKDAY})", lambda m: TimeSpec(weekdays=(WEEKDAYS.index(m[1]),), within=("week", 1))),
    (rf"(?:(last|this past)|this coming|this|coming) ({WEEKDAY})",
     lambda m: TimeSpec(weekdays=(WEEKDAYS.index(m[2]),), direction=-1 if m[1] else 1)),
    (rf"({WEEKDAY})(s)?", lambda m: TimeSpec(weekdays=(WEEKDAYS.index(m[1]),), recurs=bool(m[2]))),
    (r"(?:week|work|working |week |work |school )(?:day|(night))s?|during the week",
     lambda m: [TimeSpec(weekdays=WORKDAYS, recurs=True), *[NIGHT] * bool(m[1])]),
    (r"weekends|(?:(?<=every )|(?<=other )|(?<=except ))(?:at |on )?(?:the )?weekend",
     lambda _: TimeSpec(weekdays=WEEKEND, recurs=True)),
    (rf"(?:({SHIFT}) )?weekend",
     lambda m: TimeSpec(weekdays=WEEKEND, within=("week", SHIFTS[m[1] or "the"]), any_day=True)),
    (r"(?<=of )(?<!rest of )the month", lambda _: []),
    (rf"(?:rest of |later |earlier |all )?({SHIFT}) (week|month|year)(?!(?<=the week) (?:before|after))",
     lambda m: TimeSpec(within=(m[2], SHIFTS[m[1]]))),
    (r"(?:later |earlier |rest of )?(?:today|this(?= morning| afternoon| evening| lunch))",
     lambda _: TimeSpec(ahead=0)),
    (r"(?:later )?tonight", lambda _: [TimeSpec(ahead=0), NIGHT]),
    (r"tomorrow", lambda _: TimeSpec(ahead=1)),
    (r"yesterday|last(?= night)", lambda _: TimeSpec(ahead=-1)),
    # Times of day.
    (r"(?:this|same) time|(?:right )?now", lambda _: TimeSpec(same_time=True)),
    (r"(?:12 (?:o'clock )?)?(noon|midnight)", lambda m: _clock(m, m[1])),
    (rf"(\d\d?)[:. ]?([0-5]\d)(?::00)?(?! {UNIT}| times| {MONTH}){MERIDIEM}", lambda m: _clock(m, m[1], int(m[2]))),
    (rf"(\d\d?){MERIDIEM}", lambda m: _clock(m, m[1])),
    (r"([ap])m", lambda m: MORNING if m[1] == "a" else AFTERNOON),
    (r"(?:(before|after|with) )?(?:every meal|meals|meal ?times)", _meals),
    (rf"(?:(?P<side>before|after|with|early|late) (?:in the |my |i go to |going to )?)?(?P<name>{any_of(PERIODS)})"
     r"(?: ?time)?(?P<plural>s)?", _period),
    (r"^since", lambda _: TimeSpec(direction=-1)),
    # Links.
    (r"(?:and |, )?(?:except(?: for)?|but not|apart from|other than|excluding|not|but|skipping)",
     lambda _: Link.EXCEPT),
    (r"(?:starting|beginning|start|as)(?: from| of)|starting|beginning|from", lambda _: Link.STARTING),
    (r"(?:up )?until|through|ending|up to|(?<!^)(?:to|-)", lambda _: Link.UNTIL),
    (r"and|plus|(?<=[\dm] ),(?= \d)(?<!\d{4} ,)", lambda _: Link.AND),
    (r"(?:and )?again|or so", lambda _: []),
    (any_of(FILLERS), lambda _: []),
)  # fmt: skip
RULES = [(re.compile(f"(?:{pattern}) "), read) for pattern, read in READERS]
WORD = re.compile(r"\S+ ")


def _bare(number: str) -> TimeOfDay | None:
    return clock_of(*divmod(int(number), 100)) if len(number) == 3 else clock_of(int(number))


def parse_time(text: str, now: datetime) -> TimeSpec:
    spec = scan(_normalised(text), RULES, WORD, now, event_leads=False)
    return replace(spec, event=spec.event.removeprefix("the "))


def say_time(at: datetime) -> str:
    return f"{at.hour % 12 or 12}{f':{at:%M}' if at.minute else ''} {'am' if at.hour < 12 else 'pm'}"


def say_duration(length: timedelta) -> str:
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    counts = {"hour": minutes // 60, "minute": minutes % 60, "second": seconds}
    return listed([f"{count} {unit}{'s' * (count != 1)}" for unit, count in counts.items() if count] or ["0 seconds"])


def say_schedule(schedule: Schedule, now: datetime) -> str:
    """What is still to come of the schedule, in words that `parse_time` reads back."""

    def day(when: date, lead: str = "") -> str:
        near = {0: "today", 1: "tomorrow" * (now.hour >= SMALL_HOURS)}.get((when - now.date()).days)
        said = say_day(when, now.date())
        return near or lead + said + f", {when.year}" * (when < now.date() - timedelta(30) and said[-1].isalpha())

    outline = Outline.of(schedule, now)
    moments = [f"{day(due.date(), 'on ')} at {say_time(due)}" for due in outline.moments]
    said = ", and ".join([*map(_say_pattern, outline.patterns), *moments])
    if outline.says_start:
        is_timed = outline.patterns[0].unit in REAL_TIME
        said += f", starting {day(outline.first.date(), 'on ')}" + f" at {say_time(outline.first)}" * is_timed
    if until := outline.until:
        said += "," * outline.says_start + f" until {day(until.date())}"
        said += f" at {say_time(until)}" * (until.time() != END_OF_DAY)
    if outline.skipped:
        said += ", except " + " and ".join(f"{day(due.date(), 'on ')} at {say_time(due)}" for due in outline.skipped)
    return said


def _say_pattern(pattern: Pattern) -> str:
    unit, interval = pattern.unit, pattern.interval
    often = f"every {unit}" if interval == 1 else f"every {interval} {unit}s"
    if unit in REAL_TIME:
        return often
    names = listed([WEEKDAYS[day].title() for day in pattern.weekdays] or [""])
    names = "weekday" if pattern.weekdays == WORKDAYS else names
    if pattern.nth or pattern.monthdays:
        nth = ["last" if each == LAST else num2words(each, to="ordinal") for each in pattern.nth]
        days = ["last day" if each == LAST else num2words(each, to="ordinal_num") for each in pattern.monthdays]
        which = f"on the {listed(nth)} {names}" if nth else f"on the {listed(days)}"
        months = [MONTHS[month - 1].title() for month in pattern.months]
        often = f"{often} {which} of {listed(months)}" if months else f"{which} of {often}"
    elif len(pattern.weekdays) == 6 and interval == 1:
        often = f"every day except {WEEKDAYS[21 - sum(pattern.weekdays)].title()}"
    elif names:
        often = f"every {'other ' * (interval == 2)}{names}" if interval <= 2 else f"{often} on {names}"
    times = [say_time(datetime.min + timedelta(minutes=each)) for each in pattern.times]
    if pattern.step and unit in ("day", "week") and interval == 1:
        step = "every hour" if pattern.step.seconds == 3600 else f"every {say_duration(pattern.step)}"
        days_said = "" if unit == "day" else f" on {listed([WEEKDAYS[day].title() + 's' for day in pattern.weekdays])}"
        return f"{step} from {times[0]} to {times[-1]}" + (" on weekdays" if names == "weekday" else days_said)
    return f"{often} at {listed(times)}"
