"""A baseline that learns easy Gap Flip rooms by imitating the solver.

pip install torch
python examples/train.py
flipgames eval gap-flip examples.train:choose --difficulty easy --seeds 0-99 --max-moves 100
"""

import random
import time
from functools import cache
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import nn

from flipgames.gym import action_text, observe

SIZES = {"side": 5, "tokens": 2}
TRAINING_SEEDS, VALIDATION_SEEDS = range(1000, 37_000), range(500, 700)
EPOCHS = 14
WEIGHTS = "policy.pt"


def network() -> Any:
    hidden = [layer for _ in range(2) for layer in (nn.Linear(512, 512), nn.ReLU())]
    return nn.Sequential(nn.Flatten(), nn.Linear(125, 512), nn.ReLU(), *hidden, nn.Linear(512, 4))


def lessons(env: Any) -> tuple[Any, Any]:
    """Positions with their optimal actions. The teacher strays, so that recovery is taught too."""
    positions, answers = [], []
    for seed in TRAINING_SEEDS:
        observation, info = env.reset(seed=seed)
        while info["distance"]:
            positions.append(observation)
            answers.append(info["optimal_actions"])
            choices = info["action_mask" if random.random() < 0.3 else "optimal_actions"]
            observation, _, _, _, info = env.step(random.choice(np.flatnonzero(choices)))
    return torch.tensor(np.array(positions)), torch.tensor(np.array(answers))


def twin(positions: Any, answers: Any) -> tuple[Any, Any]:
    """The same lessons in rooms that are mirrored, turned or lettered at random."""
    positions = positions.flip([axis for axis in (2, 3) if random.random() < 0.5])
    if random.random() < 0.5:
        positions, answers = positions.transpose(2, 3), answers[:, [1, 0, 3, 2]]
    if random.random() < 0.5:
        positions, answers = positions[:, [0, 2, 1, 4, 3]], answers[:, [2, 3, 0, 1]]
    return positions.float(), answers.float()


def act(policy: Any, observation: Any) -> int:
    """It samples, since the likeliest action alone could go round in a circle for ever."""
    chances = policy(torch.tensor(observation)[None].float())[0].softmax(0)
    return random.choices(range(4), chances.tolist())[0]


def is_solved(env: Any, policy: Any, seed: int) -> bool:
    (observation, _), solved, truncated = env.reset(seed=seed), False, False
    while not (solved or truncated):
        observation, _, solved, truncated, _ = env.step(act(policy, observation))
    return solved


def train() -> None:
    random.seed(0)
    torch.manual_seed(0)
    started = time.monotonic()
    env = gymnasium.make("flipgames/GapFlip-v1", 100, side=5, tokens=2, distance=True)
    positions, answers = lessons(env)
    policy, batches = network(), len(positions) // 512
    optimizer = torch.optim.AdamW(policy.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.003, EPOCHS * batches)
    for epoch in range(EPOCHS + 1):
        for batch in torch.randperm(len(positions)).tensor_split(batches) if epoch else ():
            seen, optimal = twin(positions[batch], answers[batch])
            optimizer.zero_grad()
            nn.functional.cross_entropy(policy(seen), optimal / optimal.sum(1, True)).backward()
            optimizer.step()
            schedule.step()
        solved = np.mean([is_solved(env, policy, seed) for seed in VALIDATION_SEEDS])
        print(f"epoch {epoch}, {time.monotonic() - started:.0f} s: solves {solved:.0%}", flush=True)
    torch.save(policy.state_dict(), WEIGHTS)


@cache
def trained() -> Any:
    policy = network()
    policy.load_state_dict(torch.load(WEIGHTS))
    return policy


def choose(session: Any) -> str:
    return action_text("gap-flip", act(trained(), observe(session, **SIZES)))


if __name__ == "__main__":
    train()
