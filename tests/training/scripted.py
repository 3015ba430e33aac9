"""Plays the training examples with a scripted model, where their libraries are installed."""

import json
import sys
import zlib
from pathlib import Path

SEEDS, MAX_MOVES = range(8), 40


def choose(session, prompt):
    """Its luck depends on the position, and on how often the episode has asked."""
    position = prompt.split("Choose one action")[0]
    choose.asked[session.id] = asked = choose.asked.get(session.id, 0) + 1
    return reply_to(position, asked)


choose.asked = {}


def reply_to(prompt, asked):
    legal = prompt.split("Legal actions: ")[1].splitlines()[0].split(", ")
    number = zlib.crc32(f"{prompt.split('Choose one action')[0]}{asked}".encode()) >> 4
    return "Hmm." if number % 2 else f"Action: {legal[number // 2 % len(legal)]}"


def with_openenv(game):
    from starlette.testclient import TestClient

    from examples.training.with_openenv import app

    for seed in SEEDS:
        with TestClient(app).websocket_connect("/ws") as socket:
            start = {"game": game, "seed": seed, "max_moves": MAX_MOVES}
            socket.send_json({"type": "reset", "data": start})
            asked = 0
            while not (seen := socket.receive_json()["data"])["done"]:
                reply = reply_to(seen["observation"]["prompt"], asked := asked + 1)
                socket.send_json({"type": "step", "data": {"text": reply}})
            yield seen["reward"]


def with_trl(path):
    from examples.training.with_trl import load_tasks, plan_reward

    rows = load_tasks(path)[:]
    plans = [", ".join(json.loads(task)["solution"]) for task in rows["task"]]
    assert {prompt[0]["role"] for prompt in rows["prompt"]} == {"user"}
    return plan_reward([[{"role": "assistant", "content": f"Plan: {p}"}] for p in plans], **rows)


def trl_step(path):
    """One step of the example's own training, on a model that is too small to need a download."""
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    from examples.training.with_trl import train

    words = Tokenizer(models.WordLevel({"?": 0, "end": 1, "A": 2, "h": 3}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="end", pad_token="end"
    )
    tokenizer.chat_template = "{{ messages[0].content }}"
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.LlamaConfig(vocab_size=4, num_hidden_layers=1, eos_token_id=1, **sizes)
    folder = str(Path(path).with_name("model"))
    tokenizer.save_pretrained(folder)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return [
        train(path, folder, output_dir=folder, max_steps=1, max_completion_length=4).global_step
    ]


def with_trl_and_a_step(path):
    return [*with_trl(path), *trl_step(path)]


if __name__ == "__main__":
    print(json.dumps([[*globals()[sys.argv[1]](one)] for one in sys.argv[2:]]))
