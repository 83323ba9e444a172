"""What the installer has given systemd to do."""

from pathlib import Path

UNITS = Path("/etc/systemd/system")
OWN_NEO4J = "bolt://127.0.0.1:7687"
RENEWAL = "mynah-neo4j-renew"


def is_renewed(uri: str) -> bool:
    """Whether it is the box's own Neo4j, whose files are made anew after an erasure."""
    return uri == OWN_NEO4J and (UNITS / f"{RENEWAL}.timer").exists()
