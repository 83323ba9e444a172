"""Finds the words that lead in to a list, such as "Do not", so that its items are never kept without them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from daemon.documents.outline import COLONS, DEEPEST, MARKER, Block, unmarked
from daemon.documents.prose import ENDED, LABELLED
from daemon.documents.wording import points_ahead, warns
from daemon.language import Language

LEAD_IN = DEEPEST + 1  # the level of a heading that stands over its list and no more
QUESTION = re.compile(r"[^.!?。？]{3,120}[?？]")
ALARM_WORDS = 4  # "Never!" is no sentence, whatever it ends in


def with_lead_ins(blocks: Iterator[Block], language: Language) -> Iterator[Block]:
    """Each lead-in as a heading."""
    for block, following in pairwise(chain(blocks, [Block("")])):
        if not following.text or block.level or following.level or MARKER.match(block.text):
            yield block
            continue
        *before, last = language.statements.sentences(block.text)
        asks = QUESTION.fullmatch(block.text) and not QUESTION.fullmatch(following.text)  # it heads its answer
        if asks or _is_a_stem(last, following.text, language):
            yield from (block._replace(text=sentence) for sentence in before)
            yield block._replace(text=last, level=LEAD_IN)
            continue
        yield block
        if MARKER.match(following.text) and points_ahead(last, language) and warns(last, language):
            yield block._replace(text=last, level=LEAD_IN)  # it is a statement too


def is_still_led(lead_in: str, block: Block, following: Block, language: Language) -> bool:
    """Whether the lead-in over one paragraph governs the next as well."""
    if MARKER.match(block.text) or MARKER.match(following.text):
        return bool(MARKER.match(following.text)) and (bool(MARKER.match(block.text)) or not _is_whole(block.text))
    if re.search("[:：]", following.text):
        return False
    # A list with no bullets has no plain end, and it is worse to lose a "Do not" than to repeat it.
    is_an_order = lead_in.endswith(COLONS) and warns(lead_in, language)
    is_one_sentence = len(language.statements.sentences(following.text)) == 1
    return not _is_whole(block.text) or (is_an_order and is_one_sentence and not warns(following.text, language))


def _is_whole(text: str) -> bool:
    return text.endswith((".", "。"))


def _is_a_stem(text: str, following: str, language: Language) -> bool:
    is_over_a_list = bool(MARKER.match(following))
    if text.endswith(COLONS):
        return is_over_a_list or not re.search("[:：]", following) or warns(text, language)
    is_an_alarm = warns(text, language) and len(language.tokens.words(text)) <= ALARM_WORDS
    if not is_over_a_list:
        return is_an_alarm and not language.tokens.terms(text)[1:] and not ENDED.search(text)
    if text.endswith(("...", "…")) or (is_an_alarm and not _is_whole(text)):
        return True
    is_a_note = (LABELLED.match(text) or text[-1].isdigit()) and not warns(text, language)
    return not (ENDED.search(text) or is_a_note) and (warns(text, language) or not unmarked(following)[0].isdigit())
