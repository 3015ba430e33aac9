"""Whole plans with TRL's GRPO.

pip install trl
flipgames tasks gap-flip --seeds 0-999 --difficulty easy --out train.jsonl
python examples/training/with_trl.py train.jsonl
"""

import json
import sys
from pathlib import Path
from typing import Any

from datasets import Dataset

from flipgames.agents import reward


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


if __name__ == "__main__":
    from trl import GRPOTrainer

    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    GRPOTrainer(model, plan_reward, train_dataset=load_tasks(sys.argv[1])).train()
