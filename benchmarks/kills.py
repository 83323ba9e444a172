"""SIGKILL at random moments, under load, with Neo4j and backups on: `python -m benchmarks.kills [TIMES]`."""

import os
import sys

from benchmarks.bench import bench
from tests.rig import ENVIRONMENT
from tests.rig.kills import kill_under_load, lost_and_doubled
from tests.rig.processes import call


def main(times):
    with bench() as rig:
        rig.neo4j.start()
        home, ssd = rig.folder / "home", rig.folder / "ssd"
        ssd.mkdir()
        os.environ |= ENVIRONMENT | rig.neo4j.environment | {"MYNAH_HOME": str(home), "MYNAH_BACKUP_FOLDER": str(ssd)}
        confirmed = kill_under_load(rig.card, home, rig.folder / "log", times, longest_s=2.5)
        with rig.running(home, neo4j=True):
            lost, doubled = lost_and_doubled(confirmed, home, rig.neo4j)
            print(f"{times} kills: {len(confirmed)} confirmed, {len(lost)} lost, {len(doubled)} doubled")
            print(call("status", home), rig.neo4j.cypher("MATCH ()-[r]->() RETURN count(r)"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
