"""What an utterance is for."""

import re

from daemon.language.en.asking import DET, MAX_FRAGMENT_WORDS, OPENING, asks
from daemon.language.en.controls import POLITE, control
from daemon.language.en.forgetting import orders_forgetting, perhaps_to_forget, to_forget
from daemon.language.en.words import (
    any_of,
    content_words,
    expanded,
)
from daemon.language.meaning import Act, Meaning

# Every pattern here reads `expanded` words: lower case, no punctuation, "do not" for "don't".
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
    Act.SHARE: rf"(?:no )?(?:{THAT} is (?:not|no longer) (?:private|(?:a )?secret)(?: any ?more)?"
    rf"|{POLITE}(?:make {THAT} public|do not keep {THAT} private))",
}
PLAY_ABOUT = re.compile(rf"{POLITE}(?:re)?play (?:me |back )?what i (?:said|told you) about (.+)")
LETTER_NAMES = {
    "double you": "w", "ay": "a", "be": "b", "bee": "b", "see": "c", "sea": "c", "dee": "d", "gee": "g", "eye": "i",
    "jay": "j", "kay": "k", "el": "l", "em": "m", "en": "n", "and": "n", "oh": "o", "pee": "p", "queue": "q",
    "are": "r", "tea": "t", "tee": "t", "you": "u", "ex": "x", "why": "y", "zed": "z", "zee": "z",
}  # fmt: skip
LETTER = rf"(?:{any_of(LETTER_NAMES)}|[a-z])\b"
SPELLING = re.compile(rf"(?:.* )?(?:spelt|spelled|spell it|spell that|spelling is) ((?:{LETTER} )+{LETTER})")
CORRECTION = re.compile(
    r"(?:no|sorry|i mean|i meant|make that|correction)"
    r"(?: (?:no|wait|sorry|i meant?|i said|make that))* (.+)"
)
IMPORTANCE = re.compile(r"(?<!not )\b(?:important|crucial|vital|whatever you do)\b")

DEVICES = r"(?:lights?|lamps?|heating|thermostat|fan|tv|television|radio|music|volume|blinds|curtains)"
UNABLE = re.compile(
    rf"{POLITE}(?:(?:turn|switch) (?:on|off|up|down) (?:\w+ ){{0,4}}{DEVICES}(?: in .*)?"
    rf"|(?:turn|switch|dim) (?:\w+ ){{0,3}}{DEVICES}(?: on| off| up| down)?"
    rf"|(?:lock|unlock|open|close) {DET} (?:\w+ )?(?:doors?|garage|gate|windows?|{DEVICES})"
    r"|play (?:some )?(?:\w+ )?(?:music|radio|song)"
    r"|(?:what|how) is the (?:outdoor |outside |current )?(?:weather|forecast|temperature|humidity|news|traffic)"
    r"(?: like| going to be)?(?: (?:in|for|outside|today|tomorrow|now).*)?|(?:is it going to|will it) (?:rain|snow).*"
    r")(?: please)?"
)
CHECK = re.compile(
    rf"(?:is|are) {DET} (?:\w+ )?(?:doors?|garage|gate|windows?|oven|{DEVICES}) (?:still )?"
    r"(?:(?:un)?locked|open|closed|shut|on|off)"
)


def interpret(text: str) -> Meaning:
    whole = " ".join(expanded(text))
    said = OPENING.sub("", whole)
    for act, pattern in WHOLE_UTTERANCES.items():
        if re.fullmatch(rf"(?:{pattern})(?: please)?", said):
            return Meaning(act)
    if meaning := control(said):
        return meaning
    if match := PLAY_ABOUT.fullmatch(said):
        return Meaning(Act.PLAY, match[1])
    if match := SPELLING.fullmatch(said):
        return Meaning(Act.SPELL, "".join(LETTER_NAMES.get(name, name) for name in re.findall(LETTER, match[1])))
    if UNABLE.fullmatch(said):
        return Meaning(Act.UNABLE)
    if CHECK.fullmatch(said):
        return Meaning(Act.CHECK)
    if orders_forgetting(said):
        return Meaning(Act.FORGET, to_forget(said))
    if (text.rstrip().endswith("?") and said) or said == "before that" or asks(text, said):
        return Meaning(Act.ASK)
    if not content_words(text) and len(said.split()) <= MAX_FRAGMENT_WORDS:
        return Meaning(Act.NOTHING)
    if match := CORRECTION.fullmatch(said):
        return Meaning(Act.CORRECT, match[1])
    return Meaning(Act.TELL, perhaps_to_forget(said), important=bool(IMPORTANCE.search(said)))
