"""What is installed, and in what order."""

import os
import tomllib
from pathlib import Path
from typing import Any

from installer import graph, pi, release, ssd
from installer.system import PROJECT, InstallError, System

JOURNALD = "etc/systemd/journald.conf.d/mynah.conf"
SETUP_UNIT = "mynah-setup.service"
COMMAND = "usr/local/bin/mynah"


def install(
    system: System,
    *,
    preset: str | None,
    partition: Path | None,
    neo4j: Path | None,
    vosk: Path | None,
    no_llm: bool = False,
    pictures: bool = False,
) -> None:
    settings = _settings(system)
    has_ssd = ssd.mount(system, partition)
    system.need_user("mynah", system.home)
    pi.give_devices(system)
    system.need_folder(system.home, "mynah")
    pi.set_up_sound(system, preset or settings.get("preset"))
    pi.keep_memories_out_of_swap(system)

    built = release.build(system)
    # A box that already talks goes on talking through an upgrade, so that is whole before it is tested.
    quick = not (system.opt / "venv").exists() or any(system.opt.glob("models/.postponed/*"))
    if (system.units / SETUP_UNIT).exists():
        system.systemctl("stop", SETUP_UNIT)
    if no_llm:  # set-up and the self-test both go by it
        system.run(built / "bin/mynah", "set", "model.llm=none")
    system.say("Getting the models")
    system.run("install", "-d", system.opt / "models")
    pictures = pictures or any(system.opt.glob("venv/lib/*/site-packages/rapidocr"))
    options = [*(["--vosk", str(vosk)] if vosk else []), *["--pictures"] * pictures, *["--quick"] * quick]
    system.run(built / "bin/mynah", "setup", *options, environment={"PIP_CACHE_DIR": release.pip_cache(system)})
    system.run("chmod", "-R", "a+rX", system.opt / "models")
    system.write(system.root / JOURNALD, (PROJECT / "systemd/journald.conf").read_text())
    release.switch(system, built)
    system.link(system.root / COMMAND, system.opt / "venv/bin/mynah")
    if quick:
        _let_the_slow_parts_follow(system)

    # Only now, since the release from before might not have known these settings.
    changes = [f"preset={preset}"] if preset else []
    if has_ssd and not settings.get("backup", {}).get("folder"):
        changes.append(f"backup.folder={system.ssd / 'backups'}")
    if has_ssd:
        system.need_folder(system.ssd / "backups", "mynah")
    password = None
    try:
        if has_ssd and (password := _neo4j(system, settings.get("neo4j", {}), neo4j)):
            changes += [f"neo4j.uri={graph.URI}", "neo4j.password=-"]
    finally:  # backups must not wait for a Neo4j that could not be had
        system.run(built / "bin/mynah", "set", *changes, stdin=password or "")
    if not has_ssd:
        system.say(
            "No SSD was found, so Mynah uses its embedded graph, and its only backup is on the card."
            f" Plug in one labelled {ssd.LABEL}, or give --ssd, and run this again"
        )
    system.say("That was a dry run" if system.dry_run else "Mynah is installed. Check it with: sudo mynah doctor")


def uninstall(system: System) -> None:
    for unit in (SETUP_UNIT, "mynah.service", graph.TIMER, graph.RENEWAL, graph.UNIT, ssd.UNIT):
        if (system.units / unit).exists():
            system.systemctl("stop", unit)
            system.systemctl("disable", unit)
            system.remove(system.units / unit)
    for path in (JOURNALD, COMMAND, pi.RULES, pi.SWAP, "var/cache/mynah", system.units / "mynah.service.d", system.opt):
        system.remove(system.root / path)
    system.systemctl("daemon-reload")
    system.say(f"The memories and settings stay in {system.home}, and the backups on the SSD")


def _let_the_slow_parts_follow(system: System) -> None:
    unit = (PROJECT / "systemd" / SETUP_UNIT).read_text()
    mirror = f"HF_ENDPOINT={os.environ.get('HF_ENDPOINT', '')}\n"  # it may hold a password
    system.run("install", "-m", "600", "/dev/stdin", system.opt / "setup.env", stdin=mirror)
    system.write(system.units / SETUP_UNIT, unit.format(cache=release.pip_cache(system)))
    system.systemctl("daemon-reload")
    system.systemctl("enable", SETUP_UNIT)
    system.systemctl("start", "--no-block", SETUP_UNIT)
    system.say("The box can talk. Keep it online until `sudo mynah status` shows nothing still to set up")


def _neo4j(system: System, settings: dict[str, Any], source: Path | None) -> str | None:
    is_ours = (system.units / graph.UNIT).exists() or (system.ssd / "neo4j").exists()
    by_package = (system.root / "etc/neo4j/neo4j.conf").exists()
    if settings.get("uri") and (settings["uri"] != graph.URI or by_package or not is_ours):
        system.say(f"The settings name a Neo4j of your own, at {settings['uri']}. It is left alone")
        return None
    return graph.install(system, source, has_password=bool(settings.get("password")))


def _settings(system: System) -> dict[str, Any]:
    try:
        return tomllib.loads((system.home / "config.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise InstallError(f"{system.home / 'config.toml'} is not valid TOML in UTF-8: {error}") from None
