"""Sound in and out, speech to text, text to speech. Knows nothing of memory."""

import os

import numpy as np
from numpy.typing import NDArray

# onnxruntime reads this once, when it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

Samples = NDArray[np.float32]
SPEECH_RATE = 16_000


class AudioError(Exception):
    """A device, clip or speech model can't be used. The message is for the owner."""
