"""Neo4j: the program on the card, and its data on the SSD."""

import hashlib
import os
import re
import secrets
import shutil
import tarfile
import tempfile
import urllib.request
from pathlib import Path

from installer.system import PROJECT, InstallError, System

PUBLISHER = "https://dist.neo4j.org/neo4j-community-5.26.30-unix.tar.gz"
SHA256 = "f22934e3f7c1ddae743d91243f38aa492f007471c6a2bdbdc882fe2b3e1e4bdd"  # as Neo4j's Docker image pins it
KERNEL = "neo4j-kernel-5.26.*.jar"
URI = "bolt://127.0.0.1:7687"
USER, UNIT = "mynah-neo4j", "mynah-neo4j.service"
RENEWAL, TIMER = "mynah-neo4j-renew.service", "mynah-neo4j-renew.timer"
LARGE_BOARD_BYTES = 6 << 30
LARGE_BOARD = {"heap.initial_size": "768m", "heap.max_size": "768m", "pagecache.size": "512m"}
TIMEOUT_S = 60


def install(system: System, source: Path | None, *, has_password: bool) -> str | None:
    """Gives the password, if it had to make one."""
    place, data = system.opt / "neo4j", system.ssd / "neo4j"
    system.need_packages("default-jre-headless")
    system.need_user(USER, data)
    system.need_folder(data, USER)
    changed = bool(source) or not any(place.glob(f"lib/{KERNEL}"))
    if changed:
        system.say(f"Taking Neo4j from {source or PUBLISHER}")
        if not system.dry_run:
            _take(source, place / "lib")
    configuration = configured(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    changed |= system.write(place / "conf/neo4j.conf", configuration)
    changed |= system.write(place / "conf/java.options", "\n".join(java_options(configuration, place / "lib")) + "\n")
    changed |= system.write(system.units / UNIT, (PROJECT / "systemd" / UNIT).read_text())
    if (data / "data").exists() and not (system.units / TIMER).exists():  # it may hold what was erased until now
        system.run("install", "-o", "mynah", "-m", "600", "/dev/null", system.home / "erased-from-neo4j")
    for unit in (RENEWAL, TIMER):
        system.write(system.units / unit, (PROJECT / "systemd" / unit).read_text())
    system.systemctl("daemon-reload")
    password = None if has_password and (data / "data").exists() else _new_store(system, place, data)
    system.systemctl("enable", UNIT, TIMER)
    system.systemctl("start", TIMER)
    system.systemctl("restart" if changed else "start", UNIT)
    return password


def configured(memory_bytes: int) -> str:
    text = (PROJECT / "systemd/neo4j.conf").read_text()
    for name, size in LARGE_BOARD.items() if memory_bytes > LARGE_BOARD_BYTES else ():
        text = re.sub(rf"(?m)^(server\.memory\.{name})=.*", rf"\1={size}", text)
    return text


def java_options(configuration: str, jars: Path) -> list[str]:
    """What Neo4j's own launcher would pass."""
    heap = dict(re.findall(r"(?m)^server\.memory\.heap\.(\w+)_size=(.*)", configuration))
    additional = re.findall(r"(?m)^server\.jvm\.additional=(.*)", configuration)
    # Java expands no wildcard in a file of options.
    class_path = ":".join(map(str, sorted(jars.glob("*.jar"))))
    return ["-cp", class_path, f"-Xms{heap['initial']}", f"-Xmx{heap['max']}", *additional]


def _new_store(system: System, place: Path, data: Path) -> str:
    """A store whose password is lost is begun again. It holds only what the journal gave it."""
    system.say("Making Neo4j's store and password")
    system.systemctl("stop", UNIT)
    system.remove(data / "data")
    password = secrets.token_hex(24)
    admin = ["java", f"@{place}/conf/java.options", "org.neo4j.cli.AdminTool", "dbms", "set-initial-password"]
    with tempfile.NamedTemporaryFile("w") as file:  # anyone can read a command line
        file.write(password)
        file.flush()
        system.run("chown", USER, file.name)
        system.run("runuser", "-u", USER, "--", *admin, f"@{file.name}", environment={"NEO4J_HOME": place})
    return password


def _take(source: Path | None, lib: Path) -> None:
    lib.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=lib.parent) as scratch:
        (staged := Path(scratch, "lib")).mkdir()
        source = source or _download(Path(scratch, "neo4j.tar.gz"))
        if source.is_dir():
            for jar in (*source.glob("lib/*.jar"), *source.glob("*.jar")):
                shutil.copyfile(jar, staged / jar.name)
        else:
            _unpack(source, staged)
        if not any(staged.glob(KERNEL)):
            raise InstallError(f"{source} is not Neo4j 5.26: it has no {KERNEL}.")
        os.sync()
        shutil.rmtree(lib, ignore_errors=True)
        staged.rename(lib)


def _unpack(archive: Path, lib: Path) -> None:
    try:
        with tarfile.open(archive) as packed:
            for member in packed:
                path = Path(member.name)
                if member.isfile() and path.match("lib/*.jar") and (jar := packed.extractfile(member)):
                    (lib / path.name).write_bytes(jar.read())
    except (tarfile.TarError, EOFError):
        raise InstallError(f"{archive} is not a whole .tar.gz of Neo4j.") from None


def _download(target: Path) -> Path:
    try:
        with urllib.request.urlopen(PUBLISHER, timeout=TIMEOUT_S) as response, target.open("wb") as file:
            shutil.copyfileobj(response, file)
    except OSError as error:
        raise InstallError(
            f"{PUBLISHER} can't be fetched ({error}). Get it elsewhere, and give --neo4j FILE."
        ) from None
    if hashlib.sha256(target.read_bytes()).hexdigest() != SHA256:
        raise InstallError(f"{PUBLISHER} does not have the SHA-256 that is pinned for it.")
    return target
