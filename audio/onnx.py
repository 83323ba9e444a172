"""onnxruntime, with telemetry off (see the package) and no threads that spin while idle."""

from pathlib import Path
from typing import Any

import onnxruntime


def open_session(path: Path, threads: int, *, keep_buffers: bool) -> Any:
    """A session. Kept buffers stay as large as its longest input needed, and save Piper a quarter of its time."""
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = keep_buffers
    options.enable_mem_pattern = False  # it would keep a buffer for each length of input
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
