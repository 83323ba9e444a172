"""Speech to text with Vosk, decoded on a thread while the speech is still arriving."""

import difflib
import io
import json
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
import vosk

from audio import SPEECH_RATE, AudioError, Samples
from audio.conditioner import Conditioner
from audio.levels import Level, Meter
from audio.pauses import Pauses

FULL_SCALE = 32_767
# Vosk mishears a word that has no quiet before it.
LEAD_IN = np.zeros(SPEECH_RATE // 4, np.float32)
MAX_READINGS = 8
MOST_USES = 20  # of one decoder, whose search graph grows with each utterance and never shrinks

# It is given the words so far, and the sound so far if the speaker has paused or ended.
OnWords = Callable[[str, bytes | None], None]


class Reading(NamedTuple):
    text: str
    odds: float  # the log odds against the likeliest reading, so 0 or less


@dataclass(frozen=True)
class Heard:
    text: str
    confidence: float  # the mean over its words
    gaps: bool  # the card dropped some of the sound
    clip: bytes  # its sound, as Ogg Opus
    others: tuple[Reading, ...] = ()  # what else the sound could have been
    level: Level = "good"
    sound: bytes = b""  # as a WAV file, for a second hearing


class Recognizer:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-1)
        self._idle: queue.LifoQueue[tuple[Any, int]] = queue.LifoQueue()
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise AudioError(f"{folder} is not a working Vosk model.") from error

    def begin(self, rate: int, on_words: OnWords | None = None) -> "Transcription":
        """`on_words` is called as they come, and at last with the final ones."""
        return Transcription(self, rate, on_words)

    @contextmanager
    def decoder(self) -> Iterator[Any]:
        """Lent for one utterance. Vosk builds its search graph as it goes, so a used one is twice as fast."""
        try:
            decoder, uses = self._idle.get_nowait()
        except queue.Empty:
            decoder, uses = vosk.KaldiRecognizer(self._model, SPEECH_RATE), 0
            decoder.SetMaxAlternatives(MAX_READINGS)
        yield decoder
        if uses + 1 < MOST_USES:
            self._idle.put((decoder, uses + 1))


class Transcription:
    """One utterance. The queue has no bound, so a slow decoder delays the text and loses no sound."""

    def __init__(self, recognizer: Recognizer, rate: int, on_words: OnWords | None) -> None:
        self._on_words = on_words
        self._blocks: queue.SimpleQueue[Samples | None] = queue.SimpleQueue()
        self._gaps = False
        self._abandoned = False
        self._pauses = Pauses()
        self._heard: Future[Heard] = Future()
        threading.Thread(target=self._run, args=(recognizer, rate), name="recognizer", daemon=True).start()

    @property
    def has_paused(self) -> bool:
        """Whether all the sound so far ends in a pause."""
        return self._blocks.empty() and self._pauses.paused is not None

    def feed(self, block: Samples, after_gap: bool = False) -> None:
        """Takes frames by channels, and never waits: it is called from the card's thread."""
        self._gaps |= after_gap
        self._blocks.put(block)

    def finish(self) -> Heard:
        self._blocks.put(None)
        return self._heard.result()

    def abandon(self) -> None:
        self._abandoned = True
        self._blocks.put(None)

    def _run(self, recognizer: Recognizer, rate: int) -> None:
        try:
            with recognizer.decoder() as decoder:
                heard = self._decode(decoder, Conditioner(rate))
            self._heard.set_result(heard)
        except Exception as error:
            self._heard.set_exception(error)

    def _decode(self, decoder: Any, conditioner: Conditioner) -> Heard:
        clip, meter, pauses, so_far = io.BytesIO(), Meter(), self._pauses, ""
        # About 2 KB a second. Encoded as it arrives, since doing it afterwards would delay the confirmation.
        with soundfile.SoundFile(clip, "w", SPEECH_RATE, 1, "OPUS", format="OGG", compression_level=0.96) as encoder:

            def accept(samples: Samples) -> None:
                encoder.write(samples)
                decoder.AcceptWaveform((samples * FULL_SCALE).round().astype(np.int16).tobytes())

            accept(LEAD_IN)
            while (block := self._blocks.get()) is not None and not self._abandoned:
                meter.add(block)
                pauses.add(samples := conditioner.process(block))
                accept(samples)
                if self._on_words and self._blocks.empty():
                    self._on_words(so_far := json.loads(decoder.PartialResult())["partial"], pauses.paused)
            pauses.add(samples := conditioner.flush())
            if self._on_words and not self._abandoned:
                self._on_words(so_far, pauses.sound())
            accept(samples)
        # The button marks the end, so Vosk's own end-points, which would cut the context, go unused.
        best, *others = readings = _readings(decoder.FinalResult())
        confidence, sound = _confidence(readings), pauses.sound()
        if self._on_words and not self._abandoned:
            self._on_words(best.text, sound)
        return Heard(best.text, confidence, self._gaps, clip.getvalue(), tuple(others), meter.level, sound)


def _readings(result: str) -> list[Reading]:
    found = json.loads(result).get("alternatives") or [{"text": "", "confidence": 0}]
    return [Reading(each["text"].strip(), each["confidence"] - found[0]["confidence"]) for each in found]


def _confidence(readings: list[Reading]) -> float:
    """Vosk gives either alternatives or confidences. A word's confidence is the share of the readings that have it."""
    best = readings[0].text.split()
    matchers = (difflib.SequenceMatcher(None, best, reading.text.split(), autojunk=False) for reading in readings)
    agreed = [sum(block.size for block in matcher.get_matching_blocks()) for matcher in matchers]
    return float(np.average(agreed, weights=np.exp([reading.odds for reading in readings]))) / max(1, len(best))
