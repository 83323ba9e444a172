"""Points gpiozero at the header's chip. By itself it guesses the chip, and hides why a back end failed."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import gpiozero

from daemon.errors import MynahError
from daemon.system import board

INSTALL_AGAIN = "Run the installer again."


class PinError(MynahError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy


def open_header() -> None:
    """A back end that someone has chosen is left as it is."""
    if gpiozero.Device.pin_factory or os.environ.get("GPIOZERO_PIN_FACTORY"):
        return
    if (chip := board.header_chip()) is None:
        if board.is_single_board():
            raise PinError("the kernel shows no chip for a Raspberry Pi's header", "Use Raspberry Pi OS's kernel.")
        raise PinError("this machine has no header", "`mynah talk` takes the space bar for a button.")
    name = f"dev/gpiochip{chip}"
    if not (board.ROOT / name).exists():
        raise PinError(f"/{name} is missing", "In a container, pass that device in.")
    if not os.access(board.ROOT / name, os.R_OK | os.W_OK, effective_ids=True):
        raise PinError(f"this user may not open /{name}", "Join the group gpio, or run the installer again.")
    try:
        with _in_a_scratch_folder():
            from gpiozero.pins.lgpio import LGPIOFactory
    except (ImportError, OSError) as error:
        raise PinError(f"lgpio can't be loaded: {error}", INSTALL_AGAIN) from error
    gpiozero.Device.pin_factory = LGPIOFactory(chip=chip)


def explained(error: Exception) -> PinError:
    if isinstance(error, PinError):
        return error
    cause = str(error).strip("'") or type(error).__name__
    if "busy" in cause:
        return PinError(
            "another program or an overlay has the pin", "`gpioinfo` names it. Stop it, or set other `pins`."
        )
    return PinError(cause, INSTALL_AGAIN)


@contextmanager
def _in_a_scratch_folder() -> Iterator[None]:
    """As it is imported, lgpio makes a pipe in the working directory, and opens both its ends."""
    before = os.getcwd()  # noqa: PTH109
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            yield
        finally:
            os.chdir("/")
            with suppress(OSError):  # under sudo, the service's user may not enter the caller's folder
                os.chdir(before)
