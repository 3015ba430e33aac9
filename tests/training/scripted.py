"""Plays the training examples with a scripted model, where their libraries are installed."""

import json
import sys
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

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


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        reply = reply_to(messages[-1]["content"], sum(one["role"] == "user" for one in messages))
        message = {"role": "assistant", "content": reply}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        answer = {"id": "1", "created": 0, "model": "scripted", "object": "chat.completion"}
        self.wfile.write(json.dumps(answer | {"choices": choices}).encode())

    def log_message(self, *_):
        pass


def with_verifiers(game):
    import verifiers as vf

    from examples.training.with_verifiers import load_environment

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    Thread(target=server.serve_forever, daemon=True).start()
    client = vf.ClientConfig(api_base_url=f"http://127.0.0.1:{server.server_port}/v1")
    results = load_environment(game, SEEDS, MAX_MOVES).evaluate_sync(client, "scripted")
    return [one["reward"] for one in sorted(results["outputs"], key=lambda one: one["example_id"])]


def with_trl(path):
    from examples.training.with_trl import load_tasks, plan_reward

    rows = load_tasks(path)[:]
    plans = [", ".join(json.loads(task)["solution"]) for task in rows["task"]]
    assert {prompt[0]["role"] for prompt in rows["prompt"]} == {"user"}
    return plan_reward([[{"role": "assistant", "content": f"Plan: {p}"}] for p in plans], **rows)


if __name__ == "__main__":
    print(json.dumps([[*globals()[sys.argv[1]](one)] for one in sys.argv[2:]]))
