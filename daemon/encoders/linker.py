"""The linker: which phrases mention someone or something, and whether two of them mean the same one."""

from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from tokenizers import Encoding, Regex, Tokenizer, pre_tokenizers

from daemon.encoders import WINDOW_TOKENS, Encoder, Floats
from daemon.language.meaning import EntityKind

KINDS: tuple[EntityKind, ...] = get_args(EntityKind)
# The columns of a token's output. A link's log odds add up those of the whole text, a first token and a last one.
WHOLE, FIRST, LAST, NAME, BEGINS, ENDS, KIND = range(7)
POINTERS, PAIRS = KIND + len(KINDS), 16  # a mention's first token points to its last, by so many pairs of numbers
COLUMNS = POINTERS + 4 * PAIRS
_ANGLES = np.arange(WINDOW_TOKENS)[:, np.newaxis] * 100.0 ** (-np.arange(PAIRS) / PAIRS)
TURNS = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)
# Log odds. Where it is not clear how far a mention reaches, none of its lengths is likely, and the best will do.
MENTIONS, ALONE = -0.5, -2.0
NEVER = -1e4
# Chinese words such as 我妈 and 的车 would hide where a mention begins or ends.
CUT_OFF = "[我你他她它的了是在和给跟把叫说家]"
SPACES = ("▁", "Ġ")  # as tokens

Stretch = tuple[int, int]  # in characters


class Phrase(NamedTuple):
    start: int
    end: int
    kind: EntityKind
    name: str  # the proper name in it, if it has one of its own


class LinkModel(Encoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        cut_finer(self._tokenizer)

    def phrases(self, text: str) -> list[Phrase]:
        """Each comes after those that it holds."""
        tokens, logits = self._run(text)
        firsts, words = _words(tokens, text)
        lasts, is_name = [*(first - 1 for first in firsts[1:]), len(tokens) - 2], logits[firsts, NAME] > 0
        may_be_name = logits[firsts, NAME] > ALONE
        odds = mention_odds(logits, *TURNS)[np.ix_(firsts, lasts[: len(firsts)])]
        runs: list[tuple[int, int]] = []
        for first, last in sorted(np.argwhere(np.triu(odds > ALONE)).tolist(), key=lambda run: -odds[tuple(run)]):
            met = [other for other in runs if first <= other[1] and other[0] <= last]
            if not any(_cross((first, last), other) for other in met) and (odds[first, last] > MENTIONS or not met):
                runs.append((first, last))
        found = []
        for first, last in sorted(runs, key=lambda run: (run[1], -run[0])):
            named = list(takewhile(is_name.__getitem__, dropwhile(lambda n: not is_name[n], range(first, last + 1))))
            while named and named[0] > first and may_be_name[named[0] - 1]:  # a first name that is also a word
                named.insert(0, named[0] - 1)
            is_name[first : last + 1] = may_be_name[first : last + 1] = False  # "Lena" is not the name of "Lena's mum"
            kind = KINDS[logits[[firsts[first], lasts[last]], KIND:POINTERS].sum(axis=0).argmax()]
            name = text[words[named[0]][0] : words[named[-1]][1]] if named else ""
            found.append(Phrase(words[first][0], words[last][1], kind, name))
        return found

    def odds(self, marked: str, other: str | None, stretches: tuple[Stretch, ...]) -> list[float]:
        """The log odds that the marked phrase means what each stretch does: of the other text, or else of its own."""
        tokens, logits = self._run(marked, other)
        return [_link_odds(logits, tokens_of(tokens, stretch, other is not None)) for stretch in stretches]


def mention_odds(logits: Any, cosines: Any, sines: Any) -> Any:
    """The log odds that a mention runs from each token to each other, in numpy or in torch.

    It is a GlobalPointer (Su et al., 2022): each pair is turned by its token's place, so a product shows distance.
    """
    cos, sin = cosines[: logits.shape[-2]], sines[: logits.shape[-2]]
    x, y, to_x, to_y = (logits[..., start : start + PAIRS] for start in range(POINTERS, COLUMNS, PAIRS))
    across = (x * cos - y * sin) @ (to_x * cos - to_y * sin).swapaxes(-1, -2)
    across = across + (x * sin + y * cos) @ (to_x * sin + to_y * cos).swapaxes(-1, -2)
    return across / PAIRS**0.5 + logits[..., :, None, BEGINS] + logits[..., None, :, ENDS]


def cut_finer(tokenizer: Tokenizer) -> None:
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):  # so that a name is the same tokens at the start
        tokenizer.pre_tokenizer.add_prefix_space = tokenizer.post_processor.add_prefix_space = True
    steps = [tokenizer.pre_tokenizer, pre_tokenizers.Split(Regex(CUT_OFF), "isolated")]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)


def tokens_of(tokens: Encoding, stretch: Stretch, in_second: bool = False) -> list[int]:
    places = enumerate(zip(tokens.offsets, tokens.sequence_ids, tokens.tokens, strict=True))
    within = (
        (n, token)
        for n, ((start, end), part, token) in places
        if part == in_second and end > stretch[0] and start < stretch[1]
    )
    return [place for place, token in within if token not in SPACES]


def _link_odds(logits: Floats, places: list[int]) -> float:
    """A stretch that is beyond the model's window has no tokens."""
    return float(logits[0, WHOLE] + logits[places[0], FIRST] + logits[places[-1], LAST]) if places else NEVER


def _words(tokens: Encoding, text: str) -> tuple[list[int], list[Stretch]]:
    """The first token of each, and where it stands."""
    firsts: list[int] = []
    words: list[Stretch] = []
    for place in tokens_of(tokens, (0, len(text))):
        start, end = tokens.offsets[place]
        if (
            words
            and words[-1][1] == start
            and (joint := text[start - 1 : start + 1]).isalnum()
            and max(joint) < "\u2e80"
        ):
            words[-1] = words[-1][0], end
        else:
            firsts.append(place)
            words.append((start + text[start].isspace(), end))
    return firsts, words


def _cross(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two runs of words overlap, and neither holds the other."""
    (first, last), (later_first, later_last) = sorted((one, other))
    return first < later_first <= last < later_last
