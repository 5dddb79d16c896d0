"""From a new process to every engine being ready, first with no cache and then from it.

python -m benchmarks.startup
"""

import os
import subprocess
import sys
import tempfile
import time

CODE = "from matchbox.agents.worker import warm_up; warm_up()"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        for label in ("compiling", "cached", "cached", "cached"):
            began = time.perf_counter()
            env = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", CODE], env=env, check=True)
            print(f"{label}: {time.perf_counter() - began:.1f} s")
