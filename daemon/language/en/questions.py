"""What a question asks for."""

import re
from datetime import datetime
from itertools import pairwise
from typing import Literal

from daemon.language.en.dates import MONTH, NEAR, WEEKDAY, find_day, find_past_days
from daemon.language.en.numbers import COUNT, ORDINAL, is_number, value
from daemon.language.en.tokens import (
    AUXILIARIES,
    DETERMINERS,
    OPENERS,
    PLACE_PREPOSITIONS,
    SUBJECTS,
    THIRD_PERSON,
    WH_WORDS,
    any_of,
    content_words,
    expanded,
)
from daemon.language.meaning import Question, Wanted

AUX, WH = any_of(AUXILIARIES), any_of(WH_WORDS)
OPENING = re.compile(rf"^(?:{any_of(OPENERS)} )+")
MAX_FRAGMENT_WORDS = 7
WANTS = (
    (Wanted.CLOCK, r"\bwhat time\b"),
    (
        Wanted.DAY,
        r"^(?:\w+ )?when\b|\b(?:what|which) (?:is the |was the )?(?:day|date|night|evening|morning|month)s?\b"
        r"|\bthe date\b",
    ),
    (Wanted.NUMBER, r"\bhow (?:much|many|long|often|old|far|big|heavy)\b"),
    (Wanted.PLACE, r"\bwhere(?:abouts)?\b|\b(?:can ?not|not) find\b"),
    (Wanted.PERSON, r"^(?:\w+ )?who(?:m|se)?\b|\b(?:name|called)\b"),
    (
        Wanted.NUMBER,
        r"\b(?:number|code|passcode|pin|combo|combination|size|dose|price|cost|rate|year|age|weight|temperature"
        r"|pay|paying|charge|charging|owe)\b",
    ),
    (Wanted.YES_OR_NO, rf"^{AUX} (?!.*\b(?:{WH}|or|any\w*)\b)"),
)
HOLDS = {
    Wanted.DAY: re.compile(
        rf"\b(?:{WEEKDAY}s?|{MONTH}|{NEAR}|the {ORDINAL}|weeks?|weekends?|fortnight|days|months?)\b"
    ),
    Wanted.CLOCK: re.compile(rf"\b(?:(?:at|to|till|until|by|from|past|is) {COUNT}|noon|midnight|o'clock|\d+:\d+)"),
    Wanted.PLACE: re.compile(
        rf"\b{any_of(PLACE_PREPOSITIONS)} (?!(?:in |on |next |last )?(?:{MONTH}|{WEEKDAY}s?|{NEAR}|now)\b)\w"
    ),
}
ABOUT_TELLING = re.compile(
    r"\bwhat\b.*\b(?:i|we) (?:\w+ )?(?:tell|told|telling|say|said|saying|mention\w*|on about|noted?"
    r"|record\w*|log|logged)\b"
)
PAST = re.compile(
    r"\b(?:did|was|were)\b|\blast \w"
    r"|\b(?:has|have) (?:\S+ ){1,3}(?:had|been|done|\w+[^e]ed|taken|given|eaten|fed|paid)\b"
)
LAST_FEW = re.compile(rf"\blast ({COUNT}|few) (?!days|weeks|months|digits|numbers|letters)")
HISTORY: tuple[tuple[Literal["last", "since", "count"], re.Pattern[str]], ...] = (
    (
        "count",
        re.compile(
            r"\bhow (?:many times|often) (?:did|has|have|was|were)\b"
            r"|\bhow many (?:\w+ ){1,2}(?:has|have) \w+ (?:had|taken)"
        ),
    ),
    ("since", re.compile(r"\bhow (?:long|many \w+) (?:(?:is it|has it been) )?(?:since|ago)\b")),
    (
        "last",
        re.compile(
            rf"\b(?:when|time) (?:did|was|were|has|have) .*\blast\b|\blast time\b|{LAST_FEW.pattern}|\blatest\b"
            r"|^what was (?:\S+ ){1,2}last (?!name)\w"
        ),
    ),
)
TOLD_YOU = re.compile(r"\bi (?:told|was telling) you\b")
EARLIER = re.compile(r"\b(?:used? to be|previous(?:ly)?|originally|the old one|before(?: that| the change)?$)")
PLURAL = re.compile(
    r"\b(?:(?:what|where|who) (?:all|else)|(?<!ing )list|everything|everyone|things"
    r"|(?:what|which) (?:\w+[^s\W]s (?:are|am|is|do|does|did|have|has)|(?:\w+ )?(?:ideas|items|jobs|foods|people)))\b"
)
SINGLE = re.compile(
    r"\b(?:which|how|called|name|colou?r|kind|sort|brand|who (?:has|does|did|do|is (?:the|my|our|it|got)))\b"
)
INSTEAD = re.compile(r"(?:(?:what|how) about|same for) (.+)")
BARE = re.compile(r"(?:\w+ )?(?:what (?:time|day|date|size|colou?r)|how (?:much|many|long|often))")
THE_OTHER = re.compile(r"(?:(?:what|how) about )?the other(?: \w+)?")


def has_question_word(text: str) -> bool:
    said = expanded(text)
    is_inverted = any(verb in AUXILIARIES and subject in SUBJECTS - {"it"} for verb, subject in pairwise(said))
    return is_inverted or not (WH_WORDS.isdisjoint(said) and AUXILIARIES.isdisjoint(said[:1]))


def parse_question(text: str, now: datetime, lead_in: str = "") -> Question:
    whole = " ".join(expanded(f"{lead_in} {text}"))
    lead_in, core = (OPENING.sub("", " ".join([*expanded(part), ""])).strip() for part in (lead_in, text))
    core = core or whole
    said = f"{lead_in} {core}".strip()
    history = next((kind for kind, pattern in HISTORY if pattern.search(core)), None)
    past = bool(history or PAST.search(core))
    about_telling = bool(ABOUT_TELLING.search(core) or TOLD_YOU.search(lead_in))
    named = find_day(said if about_telling else core, now, past)
    days, when = find_past_days(core, now) if past else (None, "")
    several = LAST_FEW.search(core)
    follows = whole.startswith(("and ", "what about", "how about"))
    instead = INSTEAD.fullmatch(core)
    is_short = follows and not has_question_word(said) and len(said.split()) <= MAX_FRAGMENT_WORDS
    return Question(
        lead_in,
        core,
        wanted=next((wanted for wanted, pattern in WANTS if re.search(pattern, core)), Wanted.THING),
        day=named.day if named else None,
        days=days,
        when=when,
        past=past,
        history=history or "",
        how_many=(3 if several[1] == "few" else value(several[1])) if several else 1,
        how_to=bool(
            re.search(r"\bhow (?:to|(?:do|does|should|can) (?:i|we|you))\b|\bwhat (?:do|should) \w+ do\b", core)
        ),
        about_telling=about_telling,
        earlier=bool(EARLIER.search(core)),
        plural=bool(PLURAL.search(core)) and not re.match(r"(?:where|when) (?!all|else)", core),
        single=bool(SINGLE.search(core)) and not PLURAL.search(core),
        leans=follows or bool(BARE.fullmatch(core)) or not content_words(said) or _has_loose_pronoun(said),
        instead="" if THE_OTHER.fullmatch(core) else instead[1] if instead else core if is_short else None,
    )


def holds(text: str, wanted: Wanted) -> bool:
    """Whether the text has a value of that kind. True where the kind can't be seen from the words."""
    said = expanded(text)
    if wanted is Wanted.NUMBER:
        pronoun = [word == "one" and before in DETERMINERS for before, word in zip(["", *said], said, strict=False)]
        return any(is_number(word) and not skip for word, skip in zip(said, pronoun, strict=True))
    return wanted not in HOLDS or bool(HOLDS[wanted].search(" ".join(said)))


def _has_loose_pronoun(said: str) -> bool:
    return not THIRD_PERSON.isdisjoint(said.split()) and len(content_words(said)) <= 2


def overlap(question: Question, text: str) -> dict[str, float]:
    """A language's own measures of how well a text fits a question. The English models leave nothing to add."""
    return {}
