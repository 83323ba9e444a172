"""One file from the network: resumed, shown and verified."""

import hashlib
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

from models import ModelError

TIMEOUT_S = (15, 300)  # to connect; to wait for more, which a mirror may have to fetch first
CHUNK_BYTES = 1 << 20
GIT_HASH_DIGITS = 40


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, pinned: str) -> None:
    """Leave the verified file at `target`. An interrupted download stays beside it, to be resumed."""
    if target.exists():
        return
    partial = target.with_name(target.name + ".part")
    try:
        expected = pinned or _announced_hash(url)
        _continue(url, partial)
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise ModelError(f"{target.name} could not be fetched ({cause})") from error
    if expected not in (sha256(partial), len(expected) == GIT_HASH_DIGITS and _git_hash(partial)):
        partial.unlink()
        raise ModelError(f"{target.name} does not have the expected SHA-256, and was discarded")
    partial.rename(target)


def _git_hash(path: Path) -> str:
    """What the hub announces for a small file."""
    return hashlib.sha1(b"blob %d\0" % path.stat().st_size + path.read_bytes()).hexdigest()


def _announced_hash(url: str) -> str:
    response = requests.head(url, timeout=TIMEOUT_S)
    response.raise_for_status()
    if announced := response.headers.get("X-Linked-Etag"):
        return announced.strip('"')
    raise ModelError("it has no pinned hash and the server announces none, so it can't be verified")


def _continue(url: str, partial: Path) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # all of it arrived last time
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            have = 0
        total = have + int(response.headers.get("Content-Length", 0))
        with (
            partial.open("ab" if have else "wb") as file,
            tqdm(desc=partial.stem, initial=have, total=total, unit="B", unit_scale=True) as progress,
        ):
            for chunk in response.iter_content(CHUNK_BYTES):
                progress.update(file.write(chunk))
