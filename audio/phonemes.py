"""How a word is pronounced, by the espeak-ng inside Piper."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from piper import PiperVoice


def phonemes(text: str, dialect: str) -> str:
    """In the International Phonetic Alphabet."""
    return "".join(phoneme for sentence in _reader(dialect).phonemize(text) for phoneme in sentence)


@cache
def _reader(dialect: str) -> "PiperVoice":
    from piper import PhonemeType, PiperConfig, PiperVoice  # slow to import, and most commands hear nothing

    # A voice with no model. espeak-ng is not thread-safe, and only this way in shares the real voice's lock.
    return PiperVoice(None, PiperConfig(0, 0, 0, dialect, {}, PhonemeType.ESPEAK))
