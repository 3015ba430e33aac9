"""Whole plans with TRL's GRPO.

pip install trl==1.21.0
flipgames tasks gap-flip --seeds 1000-1999 --difficulty easy --out train.jsonl
python examples/training/with_trl.py train.jsonl
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from flipgames.agents import reward

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def load_tasks(path: str) -> Dataset:
    """A prompt is a chat message, so that TRL applies the model's chat template.

    A task stays JSON text. As columns, different games' levels would not fit one table, and text
    that looks like a date would become one.
    """
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    prompts = [[{"role": "user", "content": json.loads(line)["prompt"]}] for line in lines]
    return Dataset.from_dict({"prompt": prompts, "task": lines})


def plan_reward(completions: list[Any], task: list[str], **_: object) -> list[float]:
    return list(map(reward, map(json.loads, task), completions))


def train(path: str, model: str = MODEL, **settings: Any) -> Any:
    # TRL asks for bf16 unless it is told not to, and stops on a machine that lacks it.
    has_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
    config = GRPOConfig(bf16=has_bf16, **settings)
    return GRPOTrainer(model, plan_reward, config, load_tasks(path)).train()


if __name__ == "__main__":
    train(sys.argv[1])
