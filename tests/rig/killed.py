"""`mynah`, killed as it calls a function: `python -m tests.rig.killed MODULE.FUNCTION ARGUMENT...`."""

import os
import signal
import subprocess
import sys
from unittest.mock import patch

from daemon.cli import main
from tests.rig import ROOT


def kill_at(function, *arguments):
    """Paths among the arguments must be absolute."""
    done = subprocess.run([sys.executable, "-m", __spec__.name, function, *arguments], cwd=ROOT, capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr.decode()


if __name__ == "__main__":
    with patch(sys.argv.pop(1), lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)):
        main()
