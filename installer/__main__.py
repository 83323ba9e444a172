"""Turns 64-bit Raspberry Pi OS, or Debian 12 or 13, into a Mynah box. Run it again to upgrade or to add an SSD."""

import argparse
import fcntl
import os
import sys
from pathlib import Path

from installer.steps import install, uninstall
from installer.system import InstallError, System


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"there is no {name}")
    return Path(name).resolve()


def main() -> None:
    parser = argparse.ArgumentParser("scripts/install", description=__doc__, allow_abbrev=False)
    parser.add_argument("--preset", choices=["i2s", "respeaker", "usb"], help="the sound hardware")
    parser.add_argument(
        "--ssd", type=existing, metavar="PARTITION", help="an ext4 partition; default: the one labelled mynah"
    )
    parser.add_argument("--neo4j", type=existing, metavar="PATH", help="a copy of Neo4j 5.26: its .tar.gz, or a folder")
    parser.add_argument("--vosk", type=existing, metavar="DIR", help="an unpacked Vosk model")
    parser.add_argument("--no-llm", action="store_true", help="get no language model, so make no triples or guesses")
    parser.add_argument("--pictures", action="store_true", help="read photos and scans too; upgrades keep this")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done, and change nothing")
    parser.add_argument("--uninstall", action="store_true", help="remove the programs and models, and keep the data")
    options = parser.parse_args()
    if sys.maxsize < 2**32:
        sys.exit("install: this system is 32-bit. Mynah needs the 64-bit Raspberry Pi OS.")
    if os.geteuid() and not options.dry_run:
        sys.exit("install: run this with sudo.")
    os.umask(0o022)
    system = System(options.dry_run)
    try:
        fcntl.flock(os.open(__file__, os.O_RDONLY), fcntl.LOCK_EX)  # one at a time
        if options.uninstall:
            uninstall(system)
        else:
            install(
                system,
                preset=options.preset,
                partition=options.ssd,
                neo4j=options.neo4j,
                vosk=options.vosk,
                no_llm=options.no_llm,
                pictures=options.pictures,
            )
    except (InstallError, OSError) as error:
        sys.exit(f"install: {error}")


if __name__ == "__main__":
    main()
