"""python -m benchmarks [PART ...]"""

import platform
import sys

from benchmarks import (
    bots,
    contests,
    limits,
    memory,
    pauses,
    report,
    searches,
    sharing,
    start_up,
    throughput,
)

PARTS = {
    "peers": throughput.peers,
    "start-up": start_up.start_up,
    "bots": bots.bots,
    "long-runs": throughput.long_runs,
    "searches": searches.searches,
    "heavy-work": searches.heavy_work,
    "pauses": pauses.pauses,
    "sharing": sharing.sharing,
    "contests": contests.contests,
    "played": memory.played,
    "million": memory.million,
    "limits": limits.limits,
    "soak": memory.soak,
}

chosen = sys.argv[1:] or list(PARTS)
if not set(chosen) <= PARTS.keys():
    sys.exit(f"The parts are: {' '.join(PARTS)}")
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
report.targets_table([row for part in chosen for row in PARTS[part]()])
