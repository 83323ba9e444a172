"""Holds the daemon to a Raspberry Pi's share of this processor, by stopping it for a part of every 10 ms.

It is a simulation, and shows nothing of a Pi's memory, caches or heat. The shares are for two EPYC cores, on which
llama.cpp reads 25 tokens a second and writes 15 with a model of about 2B. The published figures are 30 and 7 for a
Pi 5, and 4 and 1.7 for a Pi 4. A Pi 5 is given the worse of its two ratios. A Pi 4 is given that for reading, which is
near its published one for Piper.
"""

import threading
import time
from contextlib import contextmanager, suppress

import psutil

SHARES = {"pi5": 7 / 15, "pi4": 4 / 25}
PERIOD_S = 0.01
LOOK_EVERY = 100  # periods, for new child processes


@contextmanager
def held_to(board, pid):
    done = threading.Event()

    def each_of(processes, act):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                act(process)

    def hold():
        daemon = psutil.Process(pid)
        while not done.is_set():
            processes = [daemon, *daemon.children()]
            for _ in range(LOOK_EVERY):
                began = time.monotonic()
                time.sleep(PERIOD_S * SHARES[board])
                each_of(processes, psutil.Process.suspend)
                time.sleep((time.monotonic() - began) * (1 / SHARES[board] - 1))  # by how long it really ran
                each_of(processes, psutil.Process.resume)

    if board is None:
        yield
        return
    (thread := threading.Thread(target=hold, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
