"""`mynah`, with the language model's replies cached. They are greedy, so only the timing differs.

python benchmarks/households/score.py --command 'python -m benchmarks.cached_mynah' HOUSEHOLD...
"""

from benchmarks.replay import RememberingModel
from daemon.app.engines import Engines
from daemon.cli import main

if __name__ == "__main__":
    Engines.llm = RememberingModel("llm")
    main()
