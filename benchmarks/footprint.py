"""Peak memory of the daemon and Neo4j at 10,000 memories, and what the daemon does while idle.

python -m benchmarks.footprint
"""

import shutil
import time
from pathlib import Path

import psutil

from benchmarks.bench import bench
from benchmarks.generated import questions
from benchmarks.latency import HOUSEHOLD, events
from benchmarks.scale import generated_home
from tests.rig.processes import call

IDLE_S = 60


def peak_mb(process):
    status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def main():
    with bench() as rig:
        home = Path(shutil.copytree(generated_home(10_000), rig.folder / "home"))
        with rig.running(home, neo4j=True) as daemon:
            told = [event["say"] for event in events(HOUSEHOLD, "tell")][:5]
            for text in [*told, *questions(8), "how many ounces in a cup"]:  # each of the model's three tasks
                call("settle", home)
                rig.turn(daemon, text)
            call("settle", home)
            assert call("status", home)["neo4j"]["in_step"]

            process = psutil.Process(daemon.process.pid)
            process.cpu_percent()
            written = process.io_counters().write_bytes
            time.sleep(IDLE_S)
            print(
                f"Idle: {process.cpu_percent():.1f}% of a core, {process.io_counters().write_bytes - written} bytes"
                f" written"
            )
            own, server = peak_mb(daemon.process), peak_mb(rig.neo4j.process)
            print(f"Peak resident memory: daemon {own:.0f} MiB + Neo4j {server:.0f} MiB = {own + server:.0f} MiB")


if __name__ == "__main__":
    main()
