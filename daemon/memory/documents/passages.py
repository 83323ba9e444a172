"""Cuts a text into passages of whole sentences, a line each. Each begins with the last sentence of the one before."""

import re
from collections.abc import Callable, Iterator

from daemon.language import Language

MAX_TOKENS = 120  # the shortest window among the catalogue's embedders is 128
MAX_CHARACTERS = 2000  # a tokenizer counts any long run of letters as one unknown word


def passages(text: str, count_tokens: Callable[[str], int], language: Language) -> Iterator[str]:
    held: list[tuple[str, int]] = []
    for paragraph in re.finditer(r"[^\n]+", text):
        for sentence in language.statements.sentences(paragraph[0]):
            for piece, size in _fitting(sentence, count_tokens):
                if not _fits([*held, (piece, size)]):
                    yield "\n".join(line for line, _ in held)
                    held = held[-1:] if _fits([held[-1], (piece, size)]) else []
                held.append((piece, size))
    if held:
        yield "\n".join(line for line, _ in held)


def _fits(lines: list[tuple[str, int]]) -> bool:
    return sum(size for _, size in lines) <= MAX_TOKENS and sum(len(line) for line, _ in lines) <= MAX_CHARACTERS


def _fitting(sentence: str, count_tokens: Callable[[str], int]) -> Iterator[tuple[str, int]]:
    """A sentence that is too long by itself is halved, between words if it has any."""
    if len(sentence) <= MAX_CHARACTERS and (size := count_tokens(sentence)) <= MAX_TOKENS:
        yield sentence, size
        return
    middle = len(sentence) // 2
    cut = max(sentence.rfind(" ", middle // 2, middle), 0) or middle
    for half in filter(None, (sentence[:cut].strip(), sentence[cut:].strip())):
        yield from _fitting(half, count_tokens)
