"""The machine that is installed on. Every change to it goes through here, so that a dry run makes none."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parents[1]
# The installer's own PYTHONPATH would put the clone ahead of the release, and a MYNAH_ setting another home.
NOT_PASSED_ON = ("PYTHONPATH", "MYNAH_")


class InstallError(Exception):
    """The message is for the owner."""


@dataclass
class System:
    dry_run: bool = False
    root: Path = Path("/")

    def __post_init__(self) -> None:
        self.opt = self.root / "opt/mynah"
        self.home = self.root / "var/lib/mynah"
        self.ssd = self.root / "mnt/mynah"
        self.units = self.root / "etc/systemd/system"

    @property
    def is_booted(self) -> bool:
        """False in an image that is being prepared."""
        return (self.root / "run/systemd/system").exists()

    def say(self, message: str) -> None:
        print(f"== {message}", flush=True)

    def run(self, *command: str | Path, stdin: str = "", environment: Mapping[str, object] | None = None) -> None:
        shown = shlex.join(map(str, command))
        if self._would(f"run {shown}"):
            return
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_PASSED_ON)}
        added = {name: str(value) for name, value in (environment or {}).items()}
        if subprocess.run(command, input=stdin, text=True, env=inherited | added, cwd="/").returncode:
            raise InstallError(f"This failed: {shown}")

    def ask(self, *command: str | Path) -> str:
        """The output of a command that changes nothing. Empty if it fails."""
        if not shutil.which(command[0]):
            return ""
        done = subprocess.run(command, capture_output=True, text=True)
        return "" if done.returncode else done.stdout.strip()

    def systemctl(self, *arguments: str) -> None:
        if self.is_booted or arguments[0] in ("enable", "disable"):
            self.run("systemctl", "--quiet", *arguments)

    def need_packages(self, *names: str) -> None:
        self.in_project("need_packages", *names)

    def in_project(self, *call: str, environment: Mapping[str, object] | None = None) -> None:
        """Call a function of scripts/environment."""
        script = 'set -e; cd "$0"; source scripts/environment; "$@"'
        self.run("bash", "-c", script, PROJECT, *call, environment=environment)

    def need_user(self, name: str, home: Path) -> None:
        if not self.ask("getent", "passwd", name):
            self.run("useradd", "--system", "--user-group", "--home-dir", home, "--shell", "/usr/sbin/nologin", name)

    def need_folder(self, path: Path, owner: str) -> None:
        self.run("install", "-d", "-m", "700", path)
        self.run("chown", "-R", f"{owner}:{owner}", path)  # an SSD from another box has that box's user numbers

    def read(self, path: Path) -> str | None:
        return path.read_text() if path.exists() else None

    def write(self, path: Path, text: str | None) -> bool:
        """Whole or not at all. None removes the file. Whether that changed anything."""
        if self.read(path) == text:
            return False
        if text is None:
            self.remove(path)
        elif not self._would(f"write {path}"):
            path.parent.mkdir(parents=True, exist_ok=True)
            (partial := path.with_name(f".{path.name}.new")).write_text(text)
            self.move(partial, path)
        return True

    def link(self, path: Path, target: Path) -> None:
        if not self._would(f"point {path} at {target}"):
            path.parent.mkdir(parents=True, exist_ok=True)
            (partial := path.with_name(f".{path.name}.new")).unlink(missing_ok=True)
            partial.symlink_to(target)
            self.move(partial, path)

    def move(self, source: Path, target: Path) -> None:
        if not self._would(f"move {source} to {target}"):
            os.sync()  # a power cut must not leave a finished name on unfinished files
            source.replace(target)

    def remove(self, path: Path) -> None:
        if os.path.lexists(path) and not self._would(f"remove {path}"):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()

    def _would(self, action: str) -> bool:
        if self.dry_run:
            print(f"   would {action}")
        return self.dry_run
