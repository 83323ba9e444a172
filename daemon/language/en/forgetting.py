"""Requests to forget. The patterns read `expanded` words."""

import re

from daemon.language.en.asking import DET
from daemon.language.en.words import (
    content_words,
    word_set,
)

# A verb of forgetting counts only as an order to the box: not "I always forget", nor "don't forget".
ERASE = r"(?:forget|erase|delete|disregard|unremember)"
ALSO_OF_THINGS = r"(?:wipe|scrub|scratch|scrap|strike|remove|drop|lose|bin|ditch|clear|cancel|ignore|get rid of|take)"
A_MEMORY = (
    r"(?:(?:what|whatever|everything|anything) i (?:\w+ )?(?:said|told)"
    r"|(?:that|the|this) (?:\w+ )?(?:thing|bit|note|stuff|part|business|one) (?:about|with|i)"
    r"|(?:all )?that about)"
)
NOT_AN_ORDER = word_set(
    "not never i we he she they to always often keep keeps might may will would sometimes usually who people says said"
)
ORDER_TO_FORGET = re.compile(rf"\b(?:{ERASE}\b|{ALSO_OF_THINGS} (?:out |off )?(?={A_MEMORY}))")
FORGET_IDIOM = re.compile(
    r"\b(?:(?:out of|from|off) your (?:head|mind|memory|brain|records?|notes)|pretend (?:i|you) (?:never|did not)"
    r"|(?:want|need|like) you to forget|you (?:never|did not) hear[d]? (?:that|it|this|about)|stop remembering"
    r"|you (?:must|should) not remember"
    r"|(?:do not|not to|you not) (?:keep|store|save) (?:that|what i)|(?:^|(?<!i ))(?<!we )do not remember (?:that|it"
    r"|what i)|strike .* from the record)\b"
)
REGRET = re.compile(r"\b(?:should|ought) (?:not|never) (?:to )?have (?:told|said|mentioned|repeated|put|given)\b")
ERASE_A_SECRET = re.compile(
    rf"(?:^|(?<=so )|(?<=please )|(?<=can you )|(?<=could you ))(?:wipe|scrub|scratch|scrap|strike|remove|drop"
    rf"|lose|bin|ditch"
    rf"|get rid of) {DET} (?:\w+'?s? ){{0,4}}"
    r"(?:password|passcode|pin|code|combination|combo|login|number|details)\b"
)
REGRET_TO_THE_BOX = re.compile(rf"^(?:\w+ ){{0,3}}i {REGRET.pattern} you (?:that|about .*)$")
SECRET = re.compile(
    r"\b(?:password|passcode|pin|combination|secret|private|confidential|in confidence|telling you|you (?:knowing"
    r"|should not (?:have|know)))\b"
)
ERASE_IT = re.compile(
    rf"(?<!not )(?<!never )(?<!i )(?<!to )(?<!if you )(?<!when you )\b(?:{ERASE}|(?!take ){ALSO_OF_THINGS}|rub"
    rf"|take(?= \w+ (?:out|off))) (?:it|that|this)\b"
)
FORGETTING_WORDS = re.compile(
    rf"\b(?:rub|{ERASE}|{ALSO_OF_THINGS}|{FORGET_IDIOM.pattern}|{REGRET.pattern}|knowing|want|better|never|bit"
    rf"|note|part|business|last (?:one|thing))\b"
)

# What follows one of these is the reason for forgetting, and not the thing to forget.
NEXT_CLAUSE = re.compile(
    r" (?:he|she|they|(?:it|that|there) is|this (?:thing|box)|i (?:will|do|am|should)|so|because|before"
    r"|in case|will you)\b.*"
)


def perhaps_to_forget(said: str) -> str:
    """The object of an order such as "wipe the gate word", which could as well be a chore."""
    order = re.match(rf"(?:wipe|scrub|scrap|strike|ditch|get rid of) ({DET} .+)", said)
    return NEXT_CLAUSE.sub("", order[1]) if order else ""


def orders_forgetting(said: str) -> bool:
    if FORGET_IDIOM.search(said) or ERASE_A_SECRET.search(said):
        return True
    about_a_memory = REGRET.search(said) or re.search(A_MEMORY, said) or SECRET.search(said)
    if REGRET_TO_THE_BOX.search(said) or (about_a_memory and ERASE_IT.search(said)):
        return True
    for order in ORDER_TO_FORGET.finditer(said):
        before = said[: order.start()].split()
        if not before or (before[-1] not in NOT_AN_ORDER and before[-2:] not in (["not", "you"], ["let", "me"])):
            return True
    return False


def to_forget(said: str) -> str:
    """What follows the verb, or else what was said before it: "I shouldn't have told you my PIN, forget it"."""
    verbs = (pattern.search(said) for pattern in (ERASE_IT, ORDER_TO_FORGET, FORGET_IDIOM))
    verb = next(filter(None, verbs), None)
    before, after = (said[: verb.start()], said[verb.end() :]) if verb else ("", said)
    told = re.split(r"\b(?:told you|telling you|said|mentioned|repeated)\b", before)[-1]
    told = NEXT_CLAUSE.sub("", re.sub(r"^ (?:about|that) ", "", told))
    is_pronoun = verb and verb[0].endswith((" it", " that", " this"))
    is_clause = not before and re.match(r" (?:the|my|our) ", after)  # "forget that the code is..."
    is_object = not is_pronoun or is_clause or re.match(r" (?:\w+ )?about ", after)
    for part in (NEXT_CLAUSE.sub("", after) if is_object else "", told, before):
        if content_words(about := FORGETTING_WORDS.sub("", part)):
            return " ".join(about.split())
    return ""
