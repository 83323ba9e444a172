"""Memory, threads, file handles and bytes written as one daemon runs on: `python -m benchmarks.soak [TURNS]`."""

import base64
import itertools
import os
import sys
import time
from contextlib import closing

import psutil

from benchmarks.bench import bench, spoken
from benchmarks.households.score import read_events
from benchmarks.replay import file_of, fitted_on
from daemon.control.socket import Client
from daemon.language.data import read_items
from tests.rig import ENVIRONMENT
from tests.rig.person import wav

TURNS, REPORT_EVERY = 2000, 250
THROUGH_THE_CARD, AS_A_CLIP = 40, 10  # one turn in so many. The others are typed
IDLE_EVERY, IDLE_S = 20, 1.5  # for the writer
CHORE_EVERY = 4
CHORES = (
    "add {item} to the shopping list",
    "set a timer for ten minutes",
    "remind me every Friday at six pm to buy {item}",
    "what's on the shopping list",
    "cancel the timer",
    "what's on this week",
    "take {item} off the shopping list",
    "cancel the reminder to buy {item}",
)


def load():
    """The households' turns, with a list and a schedule kept among them."""
    said = [event["say"] for name in fitted_on("en") for event in read_events(file_of(name))]
    chores = (chore.format(item=item) for item in itertools.cycle(read_items("en")) for chore in CHORES)
    for number, text in enumerate(itertools.cycle(said)):
        yield from [text, next(chores)] if number % CHORE_EVERY == 0 else [text]


def main(turns):
    with bench() as rig:
        home, ssd = rig.folder / "home", rig.folder / "ssd"
        ssd.mkdir()
        os.environ |= ENVIRONMENT | {"MYNAH_BACKUP_FOLDER": str(ssd)}
        with rig.running(home, neo4j=True) as daemon, closing(Client(home)) as client:
            process = psutil.Process(daemon.process.pid)
            written, resident = process.io_counters().write_bytes, []
            for number, text in enumerate(itertools.islice(load(), turns), 1):
                if number % THROUGH_THE_CARD == 1:
                    rig.turn(daemon, text)
                elif number % AS_A_CLIP == 1:
                    client.hear(audio=base64.b64encode(wav(spoken(text))).decode())
                else:
                    client.say(say=text)
                if number % IDLE_EVERY == 0:
                    time.sleep(IDLE_S)
                resident.append(process.memory_info().rss >> 20)  # it rises and falls with each Vosk decoder's life
                if number % REPORT_EVERY == 0:
                    before, written = written, process.io_counters().write_bytes
                    print(
                        f"{number} turns: {sum(resident[-REPORT_EVERY:]) // REPORT_EVERY} MiB on average,"
                        f" {process.num_threads()} threads,"
                        f" {process.num_fds()} handles, {(written - before) // REPORT_EVERY >> 10} KiB written a turn",
                        flush=True,
                    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else TURNS)
