"""Random play in MiniGrid. For each line of seconds that it reads, it prints its steps a second."""

import sys
import time
from itertools import cycle

import gymnasium

env = gymnasium.make("minigrid:MiniGrid-Empty-8x8-v0")
env.reset(seed=0)
actions = cycle([env.action_space.sample() for _ in range(1009)])
for line in sys.stdin:
    began, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < float(line):
        if any(env.step(next(actions))[2:4]):
            env.reset()
        steps += 1
    print(steps / elapsed, flush=True)
