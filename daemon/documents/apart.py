"""Reads a file in another process, where a slow or greedy one can't hold up a turn or take the box's memory.

That process is given the file on standard input. It writes JSON lines: its progress, and then an error or the contents.
"""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import datetime

from daemon.documents.contents import Contents, Progress
from daemon.documents.reading import MAX_MEMORY_BYTES, PLAIN, TOO_MUCH_MEMORY, checked, read_file
from daemon.errors import MynahError

MAX_SECONDS = 300  # for a file, and again for each picture in it
# Such a file is read in less time than a process takes to start, and a folder may hold thousands.
SMALL_BYTES, SIMPLE = 16 << 10, (*PLAIN, ".md", ".markdown", ".csv", ".tsv", ".vcf", ".json")
LOW_PRIORITY = 10


def read_apart(name: str, content: bytes, language: str, now: datetime, progress: Progress) -> Contents:
    suffix = checked(name, content)
    if suffix in SIMPLE and len(content) <= SMALL_BYTES:
        return read_file(name, content, language, now, progress)
    # With -P, a file in the working folder can't stand in for a module.
    command = [sys.executable, "-P", "-m", __name__, f"file{suffix}", language, now.isoformat()]
    command += [str(MAX_SECONDS), str(MAX_MEMORY_BYTES)]
    # Each of OpenBLAS's threads would count against the cap. A library's warning may quote the file.
    environment, result = os.environ | {"OPENBLAS_NUM_THREADS": "1"}, {}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as reader:
        assert reader.stdin and reader.stdout
        with suppress(BrokenPipeError), reader.stdin:
            reader.stdin.write(content)
        for line in (line for line in reader.stdout if line.endswith(b"\n")):
            if "progress" in (result := json.loads(line)):
                progress(*result["progress"])
    if "contents" in result:
        return Contents.model_validate(result["contents"])
    if reader.returncode == -signal.SIGALRM:
        raise MynahError(f"could not be read in {MAX_SECONDS} seconds")
    raise MynahError(result.get("error", f"is damaged, or {TOO_MUCH_MEMORY}"))


def _main(name: str, language: str, now: str, seconds: str, memory: str) -> None:
    os.nice(LOW_PRIORITY)
    resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # so that nothing which a library prints gets among the results

    def progress(done: int, total: int) -> None:
        signal.setitimer(signal.ITIMER_REAL, float(seconds))  # it ends the process even in a native call
        print(json.dumps({"progress": [done, total]}), file=results, flush=True)

    signal.setitimer(signal.ITIMER_REAL, float(seconds))
    try:
        found = read_file(name, sys.stdin.buffer.read(), language, datetime.fromisoformat(now), progress)
        print(json.dumps({"contents": found.model_dump(mode="json")}), file=results, flush=True)
    except MynahError as refusal:
        print(json.dumps({"error": str(refusal)}), file=results, flush=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
