"""`mynah`, with a fault injected into llama.cpp: `python -m tests.rig.faulty FAULT run`."""

import os
import signal
import sys
import threading

from daemon.app import engines
from daemon.appliance import watchdog
from daemon.cli import main
from daemon.llm.llama import LlamaModel

fault, write = sys.argv.pop(1), LlamaModel.write


def poisoned(model, task, text, stop):
    if "poison" in text:
        os.kill(os.getpid(), signal.SIGSEGV) if fault == "crash" else model._lock.acquire() and threading.Event().wait()
    return write(model, task, text, stop)


if fault == "illegal-instruction":
    LlamaModel.prepare = lambda *_: signal.raise_signal(signal.SIGILL)
    engines.PROBE = [sys.executable, "-m", __spec__.name, fault]
else:
    LlamaModel.write = poisoned
    watchdog.HUNG_AFTER_S = 5
engines.main() if sys.argv[1] in ("llm", "extractor") else main()
