"""Two requests in one breath."""

from collections.abc import Iterator

from daemon.encoders.tagger import Tagger
from daemon.language import Language
from daemon.understanding.choices import held

PLAINLY = 0.85
MOST_CUTS = 6
# The second must be one of these, and the first may also be a statement. A statement is never cut off the end.
REQUESTS = ("ask", "list", "timer", "alarm", "reminder", "time", "date", "message")


def two_requests(text: str, context: str, tagger: Tagger, language: Language) -> tuple[str, str] | None:
    """Only if each half is plainly a request by itself: "remind me to ring Mum and cancel the paper" is one."""
    for first, second in list(_cuts(text, language))[:MOST_CUTS]:
        if not (_opens_a_request(second, language) and language.tokens.content_words(first)):
            continue
        one, other = _kind(first, context, tagger), _kind(second, "none", tagger)
        is_a_task = one in ("reminder", "message") and other != "ask" and not _has_a_time(first, tagger, one)
        if one in (*REQUESTS, "tell") and other in REQUESTS and not is_a_task and not one == other == "timer":
            return first, second
    return None


def _cuts(text: str, language: Language) -> Iterator[tuple[str, str]]:
    lower, end = "".join(each.lower()[0] for each in text), 0
    joints = [f" {word} " if word.isascii() else word for word in language.vocabulary.sequels]
    for place in range(len(text)):
        if place >= end and (joint := next((each for each in joints if lower.startswith(each, place)), None)):
            end = place + len(joint)
            yield text[:place].rstrip(" ,;，；"), text[end:].lstrip(" ,，")


def _opens_a_request(text: str, language: Language) -> bool:
    vocabulary, words = language.vocabulary, language.tokens.words(text)
    asks = language.questions.has_question_word(" ".join(words[:1]) if text.isascii() else text)
    return bool(words[2:]) and (asks or bool(held([*vocabulary.rings, *vocabulary.list_words], text, language)))


def _kind(text: str, context: str, tagger: Tagger) -> str:
    """Empty if that is not plain."""
    kinds: dict[str, float] = {}
    for label, chance in tagger.tag(text, context).chances.items():
        kinds[label.partition(".")[0]] = kinds.get(label.partition(".")[0], 0) + chance
    return next((kind for kind, chance in kinds.items() if chance >= PLAINLY), "")


def _has_a_time(text: str, tagger: Tagger, kind: str) -> bool:
    """A reminder that has none yet may be running on to it."""
    return kind == "reminder" and any(slot.name == "when" for slot in tagger.tag(text, "none").slots)
