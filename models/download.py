"""One file from the network: resumed, retried, shown and verified."""

import hashlib
import os
import time
from http import HTTPStatus
from pathlib import Path

import requests
from requests.exceptions import InvalidSchema, InvalidURL, MissingSchema
from tqdm import tqdm

from models import ModelError

HUB = "https://huggingface.co"
TIMEOUT_S = (15, 300)  # to connect; to wait for more, which a mirror may have to fetch first
PAUSES_S = (1, 2, 4, 8, 15, 30)  # after each failure in a row. A try that gets further starts them again
PAUSES_IF_OFFLINE = 2  # of those, so that a machine with no network is not kept waiting
CHUNK_BYTES = 1 << 16  # a dropped connection loses the last one
GIT_HASH_DIGITS = 40
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.UNAUTHORIZED)  # the hub's for a deleted repository
BAD_ADDRESS = (InvalidSchema, InvalidURL, MissingSchema)
BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class GoneError(ModelError):
    """The server says that it does not have the file. Any other fault may pass."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def mirrored(url: str) -> str:
    """The address to fetch from. As in Hugging Face's own tools, HF_ENDPOINT names a mirror of the hub."""
    endpoint = os.environ.get("HF_ENDPOINT")
    return endpoint.rstrip("/") + url.removeprefix(HUB) if endpoint and url.startswith(f"{HUB}/") else url


def download(url: str, target: Path, pinned: str) -> None:
    """Leave the verified file at `target`. An interrupted download stays beside it, to be resumed."""
    partial = target.with_name(target.name + ".part")
    furthest, failures = _size(partial), 0
    while not target.exists():
        try:
            _complete(url, partial, pinned or _announced_hash(url))
            partial.rename(target)
        except BAD_ADDRESS as error:
            raise ModelError("the address must be a whole URL that begins with https:// or http://") from error
        except requests.RequestException as error:
            if _size(partial) > furthest:
                furthest, failures = _size(partial), 0
            pauses = _pauses_after(error, has_begun=partial.exists())
            if failures >= len(pauses):
                raise _explained(error, target.name) from error
            time.sleep(pauses[failures])
            failures += 1


def _pauses_after(error: requests.RequestException, *, has_begun: bool) -> tuple[float, ...]:
    if error.response is not None:
        status = error.response.status_code
        return PAUSES_S if status in BUSY or status >= HTTPStatus.INTERNAL_SERVER_ERROR else ()
    return PAUSES_S if has_begun else PAUSES_S[:PAUSES_IF_OFFLINE]


def _explained(error: requests.RequestException, name: str) -> ModelError:
    if error.response is None:
        return ModelError(f"{name} could not be fetched ({type(error).__name__})")
    kind = GoneError if error.response.status_code in GONE else ModelError
    return kind(f"{name} could not be fetched (HTTP {error.response.status_code})")


def _complete(url: str, partial: Path, expected: str) -> None:
    """A file that fails its hash may only be short, since not every server says how long it is.

    If it was resumed, a power cut may have spoilt its first part, so it is fetched once more from the start.
    """
    was_resumed = _size(partial) > 0
    while True:
        had = _size(partial)
        _continue(url, partial)
        if expected in (sha256(partial), len(expected) == GIT_HASH_DIGITS and _git_hash(partial)):
            return
        if _size(partial) <= had:
            partial.unlink()
            if not was_resumed:
                raise ModelError(f"{partial.stem} does not have the expected SHA-256, and was discarded")
            was_resumed = False


def _size(partial: Path) -> int:
    return partial.stat().st_size if partial.exists() else 0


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
    have = _size(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
        if have and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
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
            file.flush()
            os.fsync(file)  # once it has its name it is trusted, even after a power cut
