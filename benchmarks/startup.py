"""How soon a new worker has every engine ready, with no cache and from it, and its memory.

python -m benchmarks.startup
"""

import os
import subprocess
import sys
import tempfile
import time

CODE = "from matchbox.agents.worker import warm_up; warm_up()"
MEMORY = """
import psutil
from matchbox.agents import worker
from matchbox.agents.roster import MINIMAXES
from matchbox.games import GAMES
worker.warm_up()
for game in ("chess", "checkers", "surround"):
    for agent in MINIMAXES:
        worker.decide(game, agent, None, GAMES[game].start(None).snapshot(), 0, 1)
    worker.agent_for(game, "minimax", False, None).searcher.forget()
worker.agent_for("checkers", "minimax", False, None).searcher.tree.endings.sum()
print(f"with every level and table in use: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        for label in ("compiling", "cached", "cached", "cached"):
            began = time.perf_counter()
            env = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", CODE], env=env, check=True)
            print(f"{label}: {time.perf_counter() - began:.1f} s")
        subprocess.run([sys.executable, "-c", MEMORY], env=env, check=True)
