"""python -m benchmarks.soak_browser [SEQUENCES]

Long random sequences on the web client's modules, which must lose no work, list nothing twice
and enter each day once.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks import report

_RUNNER = Path(__file__).parents[1] / "tests/web/sequences/run.mjs"
_FIRST_SEED = 1000  # The tests take the first few.
_STEPS = 400

if __name__ == "__main__":
    sequences = int(sys.argv[1]) if sys.argv[1:] else 40
    command = ["node", "--experimental-vm-modules", "--no-warnings", str(_RUNNER), sys.executable]
    numbers = map(str, [_FIRST_SEED, sequences, _STEPS])
    done = subprocess.run([*command, "all", *numbers], stdout=subprocess.PIPE, check=False)
    rows = [[step, f"{times:,}"] for step, times in json.loads(done.stdout or "{}").items()]
    report.table(f"{sequences} sequences of {_STEPS} steps in a browser", ["Step", "Taken"], rows)
    sys.exit(done.returncode)
