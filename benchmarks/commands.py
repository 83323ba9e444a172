"""What the box makes of recorded commands: `python -m benchmarks.commands CLIP...`."""

import json
import os
import sys
import tempfile

from tests.rig.processes import MYNAH, chat

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MYNAH_HOME"] = home
        for response in chat(*({"audio": clip} for clip in sys.argv[1:]), command=MYNAH):
            print(json.dumps({key: response[key] for key in ("heard", "intent", "reply")}))
