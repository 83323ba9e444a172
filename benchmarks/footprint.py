"""Peak memory of the daemon and Neo4j at 10,000 memories, and what the daemon does while idle.

python -m benchmarks.footprint
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.bench import bench
from benchmarks.generated import questions
from benchmarks.latency import HOUSEHOLD, events
from benchmarks.scale import generated_home
from daemon.system.background import in_background
from tests.rig.processes import call

IDLE_S = 60
SAMPLE_S = 0.02


def peak_mb(process):
    status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def settle(home, process):
    """Gives the most that the daemon held together with Whisper, which is a process of its own."""
    settled, most = in_background(lambda: call("settle", home), "settling"), 0
    while not settled.done():
        with suppress(psutil.NoSuchProcess):
            if children := process.children():
                most = max(most, sum(each.memory_info().rss for each in (process, *children)) / 2**20)
        time.sleep(SAMPLE_S)
    settled.result()
    return most


def main():
    with bench() as rig:
        home = Path(shutil.copytree(generated_home(10_000), rig.folder / "home"))
        with rig.running(home, neo4j=True) as daemon:
            told = [event["say"] for event in events(HOUSEHOLD, "tell")][:5]
            process, hearing = psutil.Process(daemon.process.pid), 0
            settle(home, process)
            # The last statement is extracted once every buffer has grown.
            for text in [*told[1:], *questions(8), told[0]]:
                rig.turn(daemon, text)
                hearing = max(hearing, settle(home, process))
            assert call("status", home)["neo4j"]["in_step"]

            process.cpu_percent()
            written = process.io_counters().write_bytes
            time.sleep(IDLE_S)
            print(
                f"Idle: {process.cpu_percent():.1f}% of a core, {process.io_counters().write_bytes - written} bytes"
                f" written"
            )
            own, server = peak_mb(daemon.process), peak_mb(rig.neo4j.process)
            print(f"The daemon's own peak, its start included: {own:.0f} MiB")
            print(f"Peak with Whisper and idle work: {hearing:.0f} MiB + Neo4j {server:.0f} = {hearing + server:.0f}")


if __name__ == "__main__":
    main()
