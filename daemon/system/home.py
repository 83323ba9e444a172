"""Where things are kept, and the lock that gives a home one owner."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from daemon.errors import MynahError
from daemon.system.files import disk_trouble, free_bytes

APPLIANCE_HOME = Path("/var/lib/mynah")
APPLIANCE_MODELS = Path("/opt/mynah/models")
RESERVE_BYTES = 4 << 20


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def config(self) -> Path:
        return self.folder / "config.toml"

    @property
    def journal(self) -> Path:
        return self.folder / "journal.db"

    @property
    def journal_logs(self) -> tuple[Path, Path]:
        return self.folder / "journal.db-wal", self.folder / "journal.db-shm"

    @property
    def journal_files(self) -> list[Path]:
        """The journal and its logs, as far as they are there."""
        return [file for file in (self.journal, *self.journal_logs) if file.exists()]

    @property
    def ledger(self) -> Path:
        return self.folder / "ledger.db"

    @property
    def own_backups(self) -> Path:
        """For a home that has no second disk."""
        return self.folder / "backups"

    @property
    def remains(self) -> Path:
        """Beside a damaged journal, once all that can be read of it has been taken out."""
        return self.folder / "lost"

    def damaged(self) -> list["Home"]:
        """The journals that were set aside, the newest first."""
        return [Home(folder) for folder in sorted(self.folder.glob("damaged-*"), reverse=True)]

    @property
    def erased_from_neo4j(self) -> Path:
        """While it is there, Neo4j's files may hold words that its graph has dropped."""
        return self.folder / "erased-from-neo4j"

    @property
    def backed_up(self) -> Path:
        """Written at each backup. It holds the home's id, which so outlives the journal."""
        return self.folder / "backed-up"

    @property
    def vectors(self) -> Path:
        return self.folder / "vectors"

    @property
    def passage_vectors(self) -> Path:
        return self.folder / "passage-vectors"

    @property
    def voice_settings(self) -> Path:
        return self.folder / "manner.json"

    @property
    def paired(self) -> Path:
        return self.folder / "paired"

    @property
    def clock(self) -> Path:
        return self.folder / "clock.json"

    @property
    def welcomed(self) -> Path:
        return self.folder / "welcomed"

    @property
    def sagged(self) -> Path:
        return self.folder / "sagged"

    @property
    def reserve(self) -> Path:
        return self.folder / "reserve"

    def keep_reserve(self) -> None:
        """Hold a little of the disk, and give it up if the box starts on a full one: SQLite needs room even to read."""
        if free_bytes(self.folder) < RESERVE_BYTES:
            self.reserve.unlink(missing_ok=True)
        elif not self.reserve.exists() and free_bytes(self.folder) > 4 * RESERVE_BYTES:
            with self.reserve.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)

    def backed_up_as(self) -> str:
        """The id that this home had at its last backup. Empty if it has had none."""
        return self.backed_up.read_text() if self.backed_up.exists() else ""

    def lock(self) -> BaseFileLock:
        return FileLock(self.folder / "lock", thread_local=False)


def find_home(*, only_reading: bool = False) -> Home:
    """The home to use, made if it is new."""
    folder = _folder("MYNAH_HOME", APPLIANCE_HOME, _xdg("XDG_DATA_HOME", ".local/share") / "mynah")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise MynahError(f"{folder} can't be made a home folder: {error.strerror}.") from None
    if not os.access(folder, os.R_OK | os.X_OK | (0 if only_reading else os.W_OK)):
        if os.access(folder, os.R_OK) and (trouble := disk_trouble(folder)):
            raise MynahError(f"{folder} can't be changed: {trouble}. `mynah backup` and `mynah export` still work.")
        raise MynahError(f"{folder} is not yours to change. Run this with sudo, or as {folder.owner()}.")
    return Home(folder)


@contextmanager
def as_owner(home: Home) -> Iterator[None]:
    """Under sudo, act as the service: it could not open files that root had made in its home."""
    if os.geteuid() or home.folder != APPLIANCE_HOME:
        yield
        return
    owner, roots_groups = home.folder.stat(), os.getgroups()
    with suppress(KeyError):  # a card from another box may have no user of that number
        os.initgroups(pwd.getpwuid(owner.st_uid).pw_name, owner.st_gid)  # its groups open the pins and the sound card
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)
        os.setgroups(roots_groups)


def give_to_owner(path: Path, home: Home) -> None:
    """For what root has put into a home."""
    if os.geteuid() == 0:
        owner = home.folder.stat()
        for each in (path, *path.glob("*")):
            os.chown(each, owner.st_uid, owner.st_gid, follow_symlinks=False)


def models_folder() -> Path:
    return _folder("MYNAH_MODELS", APPLIANCE_MODELS, _xdg("XDG_CACHE_HOME", ".cache") / "mynah/models")


def _folder(variable: str, on_appliance: Path, default: Path) -> Path:
    if given := os.environ.get(variable):
        return Path(given).expanduser().absolute()
    return on_appliance if on_appliance.exists() else default


def _xdg(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)
