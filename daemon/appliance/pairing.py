"""Which browsers may use the page. A code exists only when someone at the box has asked for one."""

import hashlib
import secrets
import threading
import time
from pathlib import Path

DIGITS = 6
TRIES = 3
LASTS_S = 300
MOST_BROWSERS = 20


class Pairing:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._code, self._tries_left, self._expires = "", 0, 0.0
        self.is_served = False

    def new_code(self) -> str | None:
        if not self.is_served:
            return None
        with self._lock:
            self._code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
            self._tries_left, self._expires = TRIES, time.monotonic() + LASTS_S
            return self._code

    def redeem(self, code: str) -> str | None:
        """The browser's token, if the code is right."""
        with self._lock:
            if not self._tries_left or time.monotonic() > self._expires:
                return None
            self._tries_left -= 1
            if not secrets.compare_digest("".join(filter(str.isdigit, code)).encode(), self._code.encode()):
                return None
            self._tries_left, token = 0, secrets.token_urlsafe()
            self._file.write_text("\n".join([*self._paired(), _digest(token)][-MOST_BROWSERS:]))
            return token

    def admits(self, token: str) -> bool:
        with self._lock:
            return _digest(token) in self._paired()

    def reset(self) -> None:
        with self._lock:
            self._tries_left = 0
            self._file.unlink(missing_ok=True)

    def _paired(self) -> list[str]:
        return self._file.read_text(errors="replace").split() if self._file.exists() else []


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
