"""Text to speech with Piper."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from audio import AudioError, Samples
from audio.onnx import open_session

PAUSE_S = 0.2  # Piper leaves none between sentences
# No noise: the same reply sounds the same each time, and short words are not slurred by chance.
DELIVERY = SynthesisConfig(volume=0.8, noise_scale=0, noise_w_scale=0)
# Piper reads [[...]] as raw phonemes.
NO_BRACKETS = str.maketrans("[]", "  ")


class Voice:
    def __init__(self, model: Path, threads: int) -> None:
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._piper = PiperVoice(session=open_session(model, threads), config=config)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise AudioError(f"{model} is not a Piper voice with its .json beside it.") from error
        self.rate: int = config.sample_rate

    def sentences(self, text: str) -> Iterator[Samples]:
        """Each sentence as soon as it is made, so that the first plays while the next is synthesised."""
        pause = np.zeros(0, np.float32)
        for chunk in self._piper.synthesize(text.translate(NO_BRACKETS), DELIVERY):
            yield np.concatenate([pause, chunk.audio_float_array], dtype=np.float32)
            pause = np.zeros(int(PAUSE_S * self.rate), np.float32)
