"""Two requests in one breath."""

from collections.abc import Iterator

from daemon.encoders.tagger import Tagger
from daemon.language import Language
from daemon.understanding.choices import held
from daemon.understanding.parser import by_kind

PLAINLY = 0.85
MOST_CUTS = 6
# The second must be one of these, and the first may also be a statement. A statement is never cut off the end.
REQUESTS = ("ask", "list", "timer", "alarm", "reminder", "time", "date", "message")


def two_requests(text: str, context: str, tagger: Tagger, language: Language) -> tuple[str, str] | None:
    """Only if each half is plainly a request by itself: "remind me to ring Mum and cancel the paper" is one."""
    for first, second in list(_cuts(text, language))[:MOST_CUTS]:
        if not (language.tokens.content_words(first) and (said := language.tokens.words(second))[1:]):
            continue
        one, other = _label(first, context, tagger), _label(second, "none", tagger)
        if one.startswith("list") and other.startswith("list"):  # "add eggs and milk to the list" is one
            has_its_list = held(language.vocabulary.list_words, first, language)
            are_two = (one != other or (has_its_list and bool(said[2:]))) and _opens_with_a_verb(second, tagger)
        else:
            is_a_task = one.startswith(("reminder", "message")) and other != "ask" and not _has_a_time(first, tagger)
            is_whole = bool(said[2:]) and _opens_a_request(second, language)
            are_two = is_whole and not (is_a_task or one == other == "timer.set")
        if are_two and one.startswith((*REQUESTS, "tell")) and other.startswith(REQUESTS):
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
    return asks or bool(held([*vocabulary.rings, *vocabulary.list_words], text, language))


def _opens_with_a_verb(text: str, tagger: Tagger) -> bool:
    """And not with one more item."""
    return all(slot.start for slot in tagger.tag(text, "none").slots)


def _label(text: str, context: str, tagger: Tagger) -> str:
    """Empty if that is not plain."""
    return next((kind for kind, chance in by_kind(tagger.tag(text, context)).items() if chance >= PLAINLY), "")


def _has_a_time(text: str, tagger: Tagger) -> bool:
    """A reminder that has none yet may be running on to it."""
    return any(slot.name == "when" for slot in tagger.tag(text, "none").slots)
