"""Tells a question from a statement by its grammar. A recogniser gives no question mark."""

import math
import re
from itertools import pairwise

from daemon.language.en.dates import PAST_VERBS
from daemon.language.en.lists import ADDS
from daemon.language.en.numbers import is_number
from daemon.language.en.retelling import LEAD_IN
from daemon.language.en.words import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    OPENERS,
    PREPOSITIONS,
    SUBJECTS,
    WH_WORDS,
    any_of,
    expanded,
    word_set,
)

# Every pattern here reads `expanded` words: lower case, no punctuation, "do not" for "don't".
AUX, DET, WH, SUBJECT = map(any_of, (AUXILIARIES, DETERMINERS, WH_WORDS, SUBJECTS))
OPENING = re.compile(rf"^(?:{any_of(OPENERS)} )+")
REQUEST = re.compile(
    rf"\b(?:(?:remind|tell) (?:me|us) (?:again )?(?:{WH}|of|about|if|whether|{DET})"
    rf"|(?<!to )(?<!they )(?<!will )(?<!not )give (?:me|us) {DET}|^give me"
    rf"|(?:wants?|needs?|asking(?: for)?) the (?:date|time|name|number|address|price)(?!.* {any_of(BE)} )"
    rf"|read (?:me|back|out)|to know (?:{WH}|if|whether)|(?:wants?|needs?) to know|asking (?:(?:on |in "
    rf"|for )?{WH}|if|whether)"
    rf"|(?:i |^)(?:can not|cannot|do not) (?:find|remember|recall)|i (?:have )?(?:forget|forgot|forgotten) {WH}"
    rf"|(?:do|did) you (?:know|remember|recall|have)|(?:any (?:idea|ideas)|i wonder) (?:{WH}|for|if)|any ideas?$)\b"
)
SAY_AGAIN = re.compile(r"\b(?:again|one more time|once more|please)\b")
# The wh-word's phrase ("what size shoe", "how many"), then the verb that was moved ahead of its subject.
NOT_IN_WH_PHRASE = any_of(SUBJECTS | DETERMINERS | CONJUNCTIONS | {"to"})
INVERTED = re.compile(
    rf"\b(?:(?:where|when|why|whereabouts)(?: (?:all|exactly|else|abouts|on earth|the \w+(?= {AUX} {SUBJECT})))? {AUX}"
    rf"|(?:what|which|whose|how)(?: of {DET})?(?: (?:of an?|(?!{NOT_IN_WH_PHRASE} )[\w']+)){{0,4}}? {AUX}"
    rf"|who(?: all| else)? {AUX})\b"
)
RELATIVE = re.compile(
    r"(?:which (?:is|was|are|means|will|would|has)(?! it\b| the \w+ one)"
    r"|who (?!is it\b|was it\b|(?:do|did|am|should|can) (?:i|we)\b))"
)
AUX_FIRST = re.compile(
    rf"^(?:{AUX} (?:not )?(?:{SUBJECT}|any\w+|some\w+)\b"
    rf"|(?:{any_of(BE)}|does|did|has|can|could|should|would) (?!not\b|\w+ {any_of(BE)} )\w)"
)
AUX_LATER = re.compile(
    r"\b(?:(?:do|did|have|can|should|am|shall|could) (?:i|we)|(?:is|are|does|do) (?:either|any) of|(?:is|are"
    r"|was) there(?= an?\b| any| some)"
    r"|(?:is|does|did|has) any(?:one|body)(?! who)|(?:does|did|has|is|can) (?:he|she)) (?!\w+ed\b$)"
)
# A wh-word that is itself the subject needs no inversion: "what opens the shed".
WH_SUBJECT = re.compile(
    rf"\b(?:(?:what|how many|how much) (?!{NOT_IN_WH_PHRASE} )\w+ \w|which (?!{NOT_IN_WH_PHRASE} |{AUX} )\w+ \w+$)"
)
ELLIPTICAL = re.compile(r"\b(?:what|how) about\b|\bhow (?:often|much|many|long) for\b|\b(?:now what|what now)$")
EMBEDS = BE | word_set("know knows knew see about on that of so nor neither ask asked check for")
WH_FIRST = re.compile(rf"^(?:{any_of(PREPOSITIONS)} )?(?P<wh>{WH})\b(?P<rest>.*)")
# "What we need is...", "who to call is...", "when the light blinks...": the wh-word opens a statement.
WH_CLAUSE = re.compile(rf"^ (?:\w+ )?(?:to|{SUBJECT}) .*\b{any_of(BE)} \w+|^ {DET} .*\b{any_of(BE)} \w+ \w+")
SELF_TALK = re.compile(
    r"\b(?:where was i|(?:oh|um|uh|er|called|is) what (?:was|is) (?:it|(?:his|her|the) name)(?: called| now| again)?"
    r"|did i (?:tell you|mention|say)(?= (?:that|i|we|my|our) )|you know what|guess what|would you believe) (?=\w)"
)
# "Boiler model number", "password for the router": the name of a value, with no value.
UNFILLED = re.compile(
    rf"(?:(?!for )[\w']+ ){{0,3}}(?:size|name|number|password|code|pin|combination|address|dose|temp"
    rf"|temperature|price|birthday|colou?r)"
    rf"(?: (?:for|of|on) (?:{DET} )?[\w']+(?: \w+)?)?|.* (?:(?:which|what) \w+|where|when)"
)
PRESENT_VERB = re.compile(rf" \w+[^s\W]s (?!for|of)\w|'s (?:{any_of(PREPOSITIONS)}|{DET}|got) ")
MAX_FRAGMENT_WORDS = 7


def question_start(said: str) -> int | None:
    """Where the question proper begins, after a lead-in such as "I'm at the shop"."""
    if (first := WH_FIRST.match(said)) and not INVERTED.match(said, first.start("wh")):
        subordinate = first["wh"] == "when" or WH_CLAUSE.match(first["rest"])
        if not subordinate or len(said.split()) <= 3:
            return 0
    for match in INVERTED.finditer(said):
        if re.match(rf"when {AUX} not (?!{SUBJECT}|{DET})", said[match.start() :]):
            continue  # it has no subject, so "when" is a misheard name
        if match.start() == 0 or not _is_relative(said[: match.start()].split(), said[match.start() :]):
            return match.start()
    for pattern in (AUX_FIRST, AUX_LATER, ELLIPTICAL, WH_SUBJECT):
        if (found := pattern.search(said)) and EMBEDS.isdisjoint(said[: found.start()].split()[-1:]):
            return found.start()
    return None


def asks(text: str, said: str) -> bool:
    if re.match(r"\W*(?:\w+ )*?is this (?:\w+ )?(?:on|working) \w+ \w+", text.lower()):
        said = " ".join(expanded(LEAD_IN.sub("", text)))
    said = OPENING.sub("", SELF_TALK.sub("", said))
    if REQUEST.search(said) or question_start(said) is not None:
        return True
    named = SAY_AGAIN.split(said)[0].strip()
    if not is_fragment(named) or ADDS.search(named):
        return False
    return bool(UNFILLED.fullmatch(named)) or (named != said and named.startswith(("the ", "my ")))


def _is_relative(before: list[str], rest: str) -> bool:
    """ "The man who does the gutters is Bob": the clause describes what came just before."""
    if before[-1] in BE or before[-1] in word_set("know knows knew see"):
        return True
    if not RELATIVE.match(rest):
        return False
    if (
        rest.startswith("which")
        or before[-3:-1] in (["it", "is"], ["it", "was"])
        or before[-1] in word_set("one ones someone anyone people")
    ):
        return True
    return AUXILIARIES.isdisjoint(before) or bool(re.search(rf"^who \w+ .*\b{any_of(BE)} \w", rest))


def is_fragment(said: str) -> bool:
    found = said.split()
    return (
        len(found) <= MAX_FRAGMENT_WORDS
        and (AUXILIARIES | SUBJECTS | PAST_VERBS).isdisjoint(found)
        and not PRESENT_VERB.search(said)
    )


def question_signs(text: str) -> dict[str, float]:
    """Marks of a question or a statement, none of them sure, for `dialogue.doubt` to weigh."""
    said = OPENING.sub("", " ".join(expanded(text)))
    found = said.split()
    signs: dict[str, float] = {
        "parsed": asks(text, said),
        "no_subject": bool(re.match(rf"(?:did|had|have|was|am) (?!{SUBJECT} |{DET} )", said)),
        "wh_relative": bool(re.search(r" (?:which|who) (?:is|was|are) ", said)),
        "needs": bool(re.match(r"i (?:need|want) (?:his|her|my|the|our) ", said)),
        "parsed_at_start": question_start(said) == 0,
        "wh": bool(re.search(rf"\b{WH}\b", said)),
        "wh_late": bool(re.search(rf"\b{WH}(?: \S+){{0,5}}$", said)),
        "wh_then_is": bool(re.search(rf"\b{WH} (?!{AUX} )\S+ .*\b(?:is|was) \S+ \S", said)),
        "any": bool(re.search(r"\bany(?:thing|one|body|where)?\b(?! more)", said)),
        "inverted": bool(re.search(rf"\b{AUX} (?:i|we|he|she|they|there) \w", said)),
        "no_verb": is_fragment(said),
        "has_number": any(map(is_number, found)),
        "ends_with_number": any(map(is_number, found[-1:])),
        "ends_open": not (PREPOSITIONS | AUXILIARIES).isdisjoint(found[-1:]),
        "adds": bool(ADDS.search(said)),
        "length": math.log(len(found) + 1) - 2,
    }
    # "The shed is where the bikes are" has a wh-word too, but something governs it.
    is_open = any(
        word in ("what", "which", "where", "how") and before not in EMBEDS for before, word in pairwise(["", *found])
    )
    marked = any(signs[name] for name in ("parsed", "wh", "any", "inverted", "needs"))
    return signs | {
        "marked": marked,
        "may_ask": signs["parsed"] or (is_open and not signs["wh_relative"] and not signs["wh_then_is"]),
    }
