"""What an utterance is for, from its grammar. A recogniser gives no question mark."""

import re

from daemon.language.en.dates import PAST_VERBS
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
    content_words,
    expanded,
    word_set,
)
from daemon.language.meaning import Act, Meaning

# Every pattern here reads `expanded` words: lower case, no punctuation, "do not" for "don't".
AUX, DET, WH, SUBJECT = map(any_of, (AUXILIARIES, DETERMINERS, WH_WORDS, SUBJECTS))
OPENING = re.compile(rf"^(?:{any_of(OPENERS)} )+")
POLITE = r"(?:(?:can|could|would|will) you )?(?:please )?"
THAT = r"(?:that|it|this|that one|(?:that|the) last (?:one|thing|bit)|what i (?:just )?said)"

WHOLE_UTTERANCES = {
    Act.YES: r"yes|yeah|yep|correct|(?:yes )?that is (?:right|correct|it)|yes it is",
    Act.NO: r"no|nope|neither|(?:no )?that is (?:wrong|not right|not it)",
    Act.SCRAP: rf"(?:no )?(?:(?:scrap|scratch|cancel|strike|ignore) {THAT}|never ?mind(?: {THAT})?)",
    Act.WAS_A_QUESTION: r"(?:no )?(?:(?:that|it) (?:was|is) a question|i was asking(?: you)?(?: a question)?)",
    Act.BRING_BACK: rf"(?:no )?{POLITE}(?:(?:bring|put|get) {THAT} back|undo(?: {THAT})?|do not forget {THAT})",
    Act.HOW_KNOWN: r"how do you know(?: that)?"
    r"|(?:when did i|who) (?:tell|told|say|said)(?: you)?(?: that)?|are you sure",
    Act.PLAY: rf"{POLITE}(?:re)?play (?:me |back )?(?:{THAT}|the recording)(?: back)?",
    Act.IMPORTANT: r"(?:that|this|it) is (?:very |really )?important",
}
PLAY_ABOUT = re.compile(rf"{POLITE}(?:re)?play (?:me |back )?what i (?:said|told you) about (.+)")
SPELLING = re.compile(r"(?:.* )?(?:spelt|spelled|spell it|spell that|spelling is) ((?:[a-z] )+[a-z])")
CORRECTION = re.compile(
    r"(?:no|sorry|i mean|i meant|make that|correction)"
    r"(?: (?:no|wait|sorry|i meant?|i said|make that))* (.+)"
)
IMPORTANCE = re.compile(r"(?<!not )\b(?:important|crucial|vital|whatever you do)\b")

# A verb of forgetting counts only as an order to the box: not "I always forget", nor "don't forget".
ERASE = r"(?:forget|erase|delete|disregard|unremember)"
ALSO_OF_THINGS = r"(?:wipe|scrub|scratch|scrap|strike|remove|drop|lose|bin|ditch|clear|cancel|ignore|get rid of|take)"
A_MEMORY = (
    r"(?:(?:what|whatever|everything|anything) i (?:\w+ )?(?:said|told)"
    r"|(?:that|the|this) (?:\w+ )?(?:thing|bit|note|stuff|part|business|one) (?:about|i)"
    r"|(?:all )?that about)"
)
NOT_AN_ORDER = word_set(
    "not never i we he she they me to always often keep keeps might may will would sometimes usually who people"
)
ORDER_TO_FORGET = re.compile(rf"\b(?:{ERASE}\b|{ALSO_OF_THINGS} (?:out |off )?(?={A_MEMORY}))")
FORGET_IDIOM = re.compile(
    r"\b(?:(?:out of|from|off) your (?:head|mind|memory|brain|records?|notes)|pretend (?:i|you) (?:never|did not)"
    r"|(?:want|need|like) you to forget|you (?:never|did not) hear[d]? (?:that|it|this|about)|stop remembering"
    r"|(?:do not|not to) (?:remember|keep|store|save) (?:that|what i)|strike .* from the record)\b"
)
REGRET = re.compile(r"\b(?:should|ought) (?:not|never) (?:to )?have (?:told|said|mentioned|repeated|put|given)\b")
ERASE_A_SECRET = re.compile(
    rf"^(?:wipe|scrub|scratch|scrap|strike|remove|drop|lose|bin|ditch|get rid of) {DET} (?:\w+'?s? ){{0,4}}"
    r"(?:password|passcode|pin|code|combination|combo|number|details)\b"
)
FORGETTING_WORDS = re.compile(
    rf"\b(?:{ERASE}|{ALSO_OF_THINGS}|{FORGET_IDIOM.pattern}|{REGRET.pattern}|better|never|bit|note|part|business|last)\b"
)

DEVICES = r"(?:lights?|lamps?|heating|thermostat|fan|tv|television|radio|music|volume|blinds|curtains)"
UNABLE = re.compile(
    rf"{POLITE}(?:(?:turn|switch) (?:on|off|up|down) (?:\w+ ){{0,4}}{DEVICES}(?: in .*)?"
    rf"|(?:turn|switch|dim) (?:\w+ ){{0,3}}{DEVICES}(?: on| off| up| down)?"
    rf"|(?:lock|unlock|open|close) {DET} (?:\w+ )?(?:doors?|garage|gate|windows?|{DEVICES})"
    r"|(?:set|start|cancel|stop) (?:\w+ ){0,3}(?:timers?|alarms?)(?: for .*)?"
    r"|play (?:some )?(?:\w+ )?(?:music|radio|song)"
    r"|(?:what|how) is the (?:outdoor |outside |current )?(?:weather|forecast|temperature|humidity|news|traffic)"
    r"(?: like| going to be)?(?: (?:in|for|outside|today|tomorrow|now).*)?|(?:is it going to|will it) (?:rain|snow).*"
    r"|what time is it(?: now)?|what is the (?:time|date)(?: today)?|what day is it today)(?: please)?"
)

REQUEST = re.compile(
    rf"\b(?:(?:remind|tell) (?:me|us) (?:again )?(?:{WH}|of|about|if|whether|{DET})|(?:^|you |please )give (?:me|us)"
    rf"|read (?:me|back|out)|to know (?:{WH}|if|whether)|(?:wants?|needs?) to know|asking (?:{WH}|if|whether)"
    rf"|(?:i |^)(?:can not|cannot|do not) (?:find|remember|recall)|i (?:have )?(?:forget|forgot|forgotten) {WH}"
    rf"|(?:do|did) you (?:know|remember|recall|have)|(?:any (?:idea|ideas)|i wonder) (?:{WH}|for|if))\b"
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
    rf"|(?:{any_of(BE)}|does|did|has|can|could|should|would) (?!not\b)\w)"
)
AUX_LATER = re.compile(
    r"\b(?:(?:do|did|have|can|should|am|shall|could) (?:i|we)|(?:is|are|was) there(?= an?\b| any| some)"
    r"|(?:does|did|has|is|can) (?:he|she)) (?!\w+ed\b$)"
)
# A wh-word that is itself the subject needs no inversion: "what opens the shed".
WH_SUBJECT = re.compile(rf"\b(?:what|how many|how much) (?!{NOT_IN_WH_PHRASE} )\w+ \w")
ELLIPTICAL = re.compile(r"\b(?:what|how) about\b|\bhow (?:often|much|many|long) for\b")
EMBEDS = BE | word_set("know knows knew see about on that of so nor neither ask asked check for")
WH_FIRST = re.compile(rf"^(?:{any_of(PREPOSITIONS)} )?(?P<wh>{WH})\b(?P<rest>.*)")
# "What we need is...", "who to call is...", "when the light blinks...": the wh-word opens a statement.
WH_CLAUSE = re.compile(rf"^ (?:\w+ )?(?:to|{SUBJECT}) .*\b{any_of(BE)} \w+|^ {DET} .*\b{any_of(BE)} \w+ \w+")
SELF_TALK = re.compile(
    r"\b(?:where was i|(?:oh|um|uh|er|called|is) what (?:was|is) (?:it|(?:his|her|the) name)(?: called| now| again)?"
    r"|did i (?:tell you|mention|say)(?= (?:that|i|we|my|our) )|you know what|guess what|would you believe) (?=\w)"
)
MAX_FRAGMENT_WORDS = 7


def interpret(text: str) -> Meaning:
    whole = " ".join(expanded(text))
    said = OPENING.sub("", whole)
    for act, pattern in WHOLE_UTTERANCES.items():
        if re.fullmatch(rf"(?:{pattern})(?: please)?", said):
            return Meaning(act)
    if match := PLAY_ABOUT.fullmatch(said):
        return Meaning(Act.PLAY, match[1])
    if match := SPELLING.fullmatch(said):
        return Meaning(Act.SPELL, match[1].replace(" ", ""))
    if UNABLE.fullmatch(said):
        return Meaning(Act.UNABLE)
    if _orders_forgetting(said):
        return Meaning(Act.FORGET, " ".join(content_words(FORGETTING_WORDS.sub("", said))))
    if text.rstrip().endswith("?") or _asks(text, said):
        return Meaning(Act.ASK)
    if not content_words(text) and len(said.split()) <= MAX_FRAGMENT_WORDS:
        return Meaning(Act.NOTHING)
    if match := CORRECTION.fullmatch(said):
        return Meaning(Act.CORRECT, match[1])
    if _is_fragment(said):
        return Meaning(Act.FRAGMENT)
    return Meaning(Act.TELL, important=bool(IMPORTANCE.search(said)))


def question_start(said: str) -> int | None:
    """Where the question proper begins, after a lead-in such as "I'm at the shop"."""
    if (first := WH_FIRST.match(said)) and not INVERTED.match(said, first.start("wh")):
        subordinate = first["wh"] in ("when", "where") or WH_CLAUSE.match(first["rest"])
        if not subordinate or len(said.split()) <= 3:
            return 0
    for match in INVERTED.finditer(said):
        if match.start() == 0 or not _is_relative(said[: match.start()].split(), said[match.start() :]):
            return match.start()
    for pattern in (AUX_FIRST, AUX_LATER, ELLIPTICAL, WH_SUBJECT):
        if (found := pattern.search(said)) and EMBEDS.isdisjoint(said[: found.start()].split()[-1:]):
            return found.start()
    return None


def _asks(text: str, said: str) -> bool:
    if re.match(r"\W*(?:\w+ )*?is this (?:\w+ )?(?:on|working) \w+ \w+", text.lower()):
        said = " ".join(expanded(LEAD_IN.sub("", text)))
    said = OPENING.sub("", SELF_TALK.sub("", said))
    if REQUEST.search(said) or question_start(said) is not None:
        return True
    repeat = SAY_AGAIN.search(said)
    return bool(repeat and _is_fragment(said[: repeat.start()]) and said.startswith(("the ", "my ")))


def _is_relative(before: list[str], rest: str) -> bool:
    """ "The man who does the gutters is Bob": the clause describes what came just before."""
    if before[-1] in BE or before[-1] in word_set("know knows knew see"):
        return True
    if not RELATIVE.match(rest):
        return False
    if rest.startswith("which") or before[-1] in word_set("one ones someone anyone people"):
        return True
    return AUXILIARIES.isdisjoint(before) or bool(re.search(rf"^who \w+ .*\b{any_of(BE)} \w", rest))


def _orders_forgetting(said: str) -> bool:
    if FORGET_IDIOM.search(said) or ERASE_A_SECRET.match(said):
        return True
    if REGRET.search(said) and re.search(rf"\b(?:{ERASE}|{ALSO_OF_THINGS})\b", said):
        return True
    for order in ORDER_TO_FORGET.finditer(said):
        before = said[: order.start()].split()
        if not before or (before[-1] not in NOT_AN_ORDER and before[-2:] != ["not", "you"]):
            return True
    return False


def _is_fragment(said: str) -> bool:
    found = said.split()
    return len(found) <= MAX_FRAGMENT_WORDS and (AUXILIARIES | SUBJECTS | PAST_VERBS).isdisjoint(found)
