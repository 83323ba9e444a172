"""Text to speech with Piper."""

import json
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from audio import AudioError, Samples
from audio.onnx import open_session

PAUSE_S = 0.25  # between sentences
BREATH_S = 0.04  # within one
AUDIBLE = 0.005
MARGIN_S = 0.015
# Piper reads [[...]] as raw phonemes, and drops full-width marks with their pauses.
FOR_PIPER = str.maketrans({"[": " ", "]": " ", "，": ", ", "、": ", ", "：": ", ", "；": "; ", "？": "? ", "！": "! "})


class Voice:
    def __init__(self, model: Path, threads: int) -> None:
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._piper = PiperVoice(session=open_session(model, threads, keep_buffers=True), config=config)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise AudioError(f"{model} is not a Piper voice with its .json beside it.") from error
        self.rate: int = config.sample_rate
        self._learnt: dict[str, list[Samples]] = {}
        self._prepared: dict[tuple[str, float], list[Samples]] = {}
        self._preparing = threading.Lock()

    def learn(self, phrases: Iterable[str]) -> None:
        """Synthesise these now, so that saying them takes no time."""
        self._learnt |= {phrase: list(self._sentences(phrase)) for phrase in phrases if phrase not in self._learnt}

    def prepare(self, phrase: str, pace: float = 1) -> None:
        """The same for one that is likely to be said next. It takes the place of the last."""
        with self._preparing:
            self._prepared = {(phrase, pace): self._ready(phrase, pace) or list(self._sentences(phrase, pace))}

    def say(self, phrases: Iterable[str], pace: float = 1) -> Iterator[Samples]:
        """Each piece as soon as it is made, so that the first plays while the next is synthesised."""
        for phrase in phrases:
            if not self._ready(phrase, pace):
                with self._preparing:  # it may be this very one
                    pass
            yield from self._ready(phrase, pace) or self._sentences(phrase, pace)

    def _ready(self, phrase: str, pace: float) -> list[Samples] | None:
        return self._prepared.get((phrase, pace)) or (self._learnt.get(phrase) if pace == 1 else None)

    def _sentences(self, text: str, pace: float = 1) -> Iterator[Samples]:
        # No noise: the same reply sounds the same each time, and short words are not slurred by chance.
        length = self._piper.config.length_scale / pace
        delivery = SynthesisConfig(volume=0.8, noise_scale=0, noise_w_scale=0, length_scale=length)
        margin = int(MARGIN_S * self.rate)
        for chunk in self._piper.synthesize(text.translate(FOR_PIPER), delivery):
            samples = chunk.audio_float_array
            if len(loud := np.flatnonzero(np.abs(samples) > AUDIBLE)):
                pause_s = BREATH_S if "".join(chunk.phonemes).rstrip().endswith(",") else PAUSE_S
                sound = samples[max(0, loud[0] - margin) : loud[-1] + margin]
                yield np.pad(sound, (0, int(pause_s * self.rate))).astype(np.float32)


def amplified(samples: Samples, gain: float) -> Samples:
    """The voice already peaks near full scale, so more than that is bent and not clipped."""
    return np.asarray(np.tanh(samples * gain) if gain > 1 else samples * gain, np.float32)
