"""A whole run, Neo4j included, for a network namespace with only loopback: `python -m tests.rig.offline FOLDER`."""

import base64
import os
import subprocess
import sys
from pathlib import Path

from tests.rig.neo4j_server import Neo4jServer
from tests.rig.person import Person, wav
from tests.rig.processes import MYNAH, Daemon, call, mynah
from tests.rig.sound_card import SoundCard

subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
folder, person, card = Path(sys.argv[1]), Person(), SoundCard()
neo4j = Neo4jServer(folder)
try:
    os.environ |= neo4j.environment
    with Daemon(card, folder / "log") as box:
        neo4j.start()  # late, as V7 has it
        box.turn(person.says("the ladder is in the garden"))
        call("settle")
        assert (
            "garden" in call("hear", audio=base64.b64encode(wav(person.says("where is the ladder"))).decode())["reply"]
        )
        call("say", say="why is the sky blue")
        assert b"Neo4j: up to date" in mynah("doctor", check=False, command=MYNAH).stdout
finally:
    neo4j.kill()
    card.unplug()
