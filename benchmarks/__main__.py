"""Times everything that users call: ./dev run python -m benchmarks [RECORDING]"""

import subprocess
import sys

from benchmarks.scenes import DEMO

for name, arguments in (
    ("stages", sys.argv[1:2] or [str(DEMO)]),
    ("live", []),
    ("commands", sys.argv[1:]),
    ("gallery", []),
    ("network", []),
):
    print(f"\n{name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
