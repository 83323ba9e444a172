"""Peak memory of the daemon and Neo4j at 10,000 memories, and what the daemon does while idle.

python -m benchmarks.footprint
"""

import os
import shutil
import time
from pathlib import Path

import psutil

from benchmarks.bench import bench
from benchmarks.generated import questions
from benchmarks.latency import HOUSEHOLD, events
from benchmarks.scale import generated_home
from tests.rig import eventually
from tests.rig.processes import call

IDLE_S = 60


def peak_mb(process):
    status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def report(name, daemon, server):
    """Each process's own peak is added, though they need not have come at once."""
    children = sum(map(peak_mb, psutil.Process(daemon.pid).children()))
    parts = {"the daemon": peak_mb(daemon), "Whisper": children, "Neo4j": peak_mb(server)}
    print(f"{name}: {sum(parts.values()):.0f} MiB:", ", ".join(f"{part} {mb:.0f}" for part, mb in parts.items()))


def main():
    with bench() as rig:
        home = Path(shutil.copytree(generated_home(10_000), rig.folder / "home"))
        os.environ["MYNAH_MEMORY_GUESSES"] = "false"  # a misheard question may be taken to ask for an idea
        with rig.running(home, neo4j=True) as daemon:
            told = [event["say"] for event in events(HOUSEHOLD, "tell")][:5]
            call("settle", home)
            # The last statement is extracted once every buffer has grown.
            for text in [*told[1:], *questions(8), told[0]]:
                rig.turn(daemon, text)
                call("settle", home)
            eventually(lambda: call("status", home)["neo4j"]["in_step"])

            process = psutil.Process(daemon.process.pid)
            process.cpu_percent()
            written = process.io_counters().write_bytes
            time.sleep(IDLE_S)
            written = process.io_counters().write_bytes - written
            print(f"Idle: {process.cpu_percent():.1f}% of a core, {written} bytes written")
            report("Peak, with the start and idle work", daemon.process, rig.neo4j.process)

        del os.environ["MYNAH_MEMORY_GUESSES"]
        with rig.running(home, neo4j=True) as daemon:
            for text in questions(4):
                rig.turn(daemon, text)
            assert call("say", home, say="suggest something for dinner")["action"] == "suggest"
            report("Peak in a suggestion", daemon.process, rig.neo4j.process)


if __name__ == "__main__":
    main()
