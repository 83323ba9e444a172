"""Kills the daemon at random moments while it is given facts, items and reminders, and checks what it then holds."""

import itertools
import json
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from datetime import date, timedelta
from functools import partial

from daemon.journal.reminders import MOST_PENDING
from daemon.system.background import in_background
from tests.rig import eventually
from tests.rig.processes import Daemon, call, say

DURING_START = 0.15
IMPORTED = 3
EACH_YEAR = f"every year on the first of {date.today() + timedelta(days=90):%B} at noon"  # so that none rings
THINGS = "ladder kettle torch blanket camera wallet hammer basket".split()


def kill_under_load(card, home, log, times, longest_s):
    """Gives what was confirmed, with the daemon running again."""
    chance, numbers, confirmed = random.Random(0), itertools.count(100), []

    def talk(pause_s):
        with suppress(OSError):
            # No start lasts long enough to extract a triple. These go first, since an import waits for extraction.
            for number in itertools.islice(numbers, IMPORTED):
                note = {"text": f"crate {number} is in the loft", "triples": [[f"crate {number}", "is in", "loft"]]}
                call("take_in", home, lines=[json.dumps(note)])
                confirmed.append(note["text"])
            for number in numbers:
                thing = THINGS[number % len(THINGS)]
                if say(text := f"the {thing} with tag {number} is on shelf {number % 7}", home).startswith("Got it"):
                    confirmed.append(text)
                if number % 3 == 0:
                    call("add_item", home, name=f"van {number // 100}", text=(text := f"{thing} {number}"))
                    confirmed.append(text)
                if number % 3 == 1 and number < MOST_PENDING:
                    call("schedule", home, kind="reminder", when=EACH_YEAR, what=(text := f"oil hinge {number}"))
                    confirmed.append(text)
                if number % 5 == 0:
                    say(f"where is the {thing}", home)
                time.sleep(pause_s)  # for the writer

    start_s = 0
    for _ in range(times):
        daemon, started = Daemon(card, log), time.monotonic()
        if start_s and chance.random() < DURING_START:
            time.sleep(chance.uniform(0, start_s))
            daemon.__exit__()
            continue
        with daemon:
            start_s = time.monotonic() - started
            talker = in_background(partial(talk, chance.choice([0, 0.05, 0.4])), "talker")
            eventually(lambda: len(confirmed) >= 3 * IMPORTED or talker.done())  # noqa: B023 (one of each kind)
            time.sleep(chance.uniform(0.05, longest_s))
        assert (ending := talker.exception()) is None or "stopped before it replied" in str(ending), ending
        assert daemon.process.returncode == -signal.SIGKILL
    return confirmed


def lost_and_doubled(confirmed, home, neo4j):
    """Over the journal and Neo4j. The daemon must be running."""
    query = "SELECT id, subject, relation, object FROM triples JOIN memories ON sequence = memory"
    with closing(sqlite3.connect(home / "journal.db")) as journal:
        before = set(journal.execute(query))
        while not call("status", home)["neo4j"]["in_step"]:
            time.sleep(0.1)
        edges = Counter(map(tuple, neo4j.cypher("MATCH (s)-[r:REL]->(o) RETURN r.source, s.name, r.type, o.name")))
        assert before and before <= edges.keys() <= set(journal.execute(query))  # the writer is still extracting
        assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert {kind for (kind,) in journal.execute("SELECT kind FROM memories")} == {"fact", "item", "reminder"}
        held = Counter(text for (text,) in journal.execute("SELECT text FROM memories"))
    return [text for text in confirmed if text not in held], [each for each, n in (held + edges).items() if n > 1]
