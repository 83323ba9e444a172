"""The page's words in the home's language, and errors as an owner should read them."""

import re
from collections.abc import Iterator
from functools import cache

from werkzeug.exceptions import HTTPException, default_exceptions

from daemon.errors import CHANGED, MynahError, SaveError
from daemon.language import Language
from daemon.language.data import read

FAILED = "Something went wrong in the box. Try again, and look at Health if it goes on."
NOT_UNDERSTOOD = "The box did not understand that request. Reload the page."
BY_STATUS = {404: "The box has no such thing.", 413: "That is too large for the box to take."}
NO_LONGER_THERE = "That is no longer on the box."
CAUSE_AT_THE_END = ": {2}."  # as after a file's name and row
CLASS_NAME = re.compile(r" \(\w*(?:Error|Exception|File)\)")


@cache
def labels(language: Language) -> dict[str, str]:
    """By the English that the code holds. A blank is a number in braces."""
    return read(language.code, "page")


def translated(text: str, language: Language) -> str:
    """A sentence whose blanks are already filled. One that the language lacks stays as it is."""
    if text in labels(language):
        return labels(language)[text]
    for english, own in labels(language).items():
        is_a_sentence = "{0}" in english and english.endswith(".")
        if is_a_sentence and (found := re.fullmatch(re.sub(r"\\\{\d\\\}", "(.+?)", re.escape(english)), text)):
            *blanks, last = found.groups()
            if english.endswith(CAUSE_AT_THE_END):
                last = translated(f"{last}.", language).rstrip(".。")
            return own.format(*blanks, last)
    return text


def refusal(error: Exception, language: Language) -> tuple[int, str]:
    """The status, and the words to show. With 500 or more, the same request may work later."""
    if isinstance(error, HTTPException):
        status, words = error.code or 500, error.description or ""
        if status in default_exceptions and words.startswith(default_exceptions[status].description or ""):
            words = BY_STATUS.get(status, NOT_UNDERSTOOD)
        return status, translated(words, language)
    causes, words = list(_causes(error)), CLASS_NAME.sub("", str(error))
    if any(isinstance(cause, SaveError) for cause in causes):
        return 507, language.phrases.could_not_save
    if not isinstance(error, MynahError) or "Mynah failed" in words:
        return 500, translated(FAILED, language)
    for cause in causes[1:]:  # a library's own account, which a command gives in brackets
        words = words.replace(f" ({cause})", "")
    words = NO_LONGER_THERE if words == "No memory has that id." else words
    return 409 if words in (CHANGED, NO_LONGER_THERE) else 400, translated(words, language)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
