"""The example chat bot, against a stand-in endpoint."""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.processes import flipgames
from tests.support.samples import ROOT

WIN = ["flip-advance"] * 4 + ["advance"] * 2


class StandIn(BaseHTTPRequestHandler):
    """Its script has a reply, a status to refuse with, a whole choice, or None to hang up."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if (line := self.server.script.pop(0)) is None:
            return
        choice = line if isinstance(line, dict) else {"message": {"content": line}}
        answer = {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 2}}
        is_refusal = isinstance(line, int)
        self.send_response(line if is_refusal else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(
            json.dumps({"error": {"message": "No credit"}} if is_refusal else answer).encode()
        )


@pytest.fixture
def chat(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        Thread(target=server.serve_forever, daemon=True).start()

        def run(script, seeds="0", model="tiny"):
            server.script, server.requests = [*script], []
            variables = {
                "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
                "OPENAI_MODEL": model,
                "OPENAI_API_KEY": "key",
                "OPENAI_SETTINGS": '{"temperature": 0}',
                "OPENAI_RETRIES": "1",
                "NO_PROXY": "127.0.0.1",
            }
            flags = "--difficulty easy --no-baselines --move-timeout 60 --resume --seeds"
            command = "eval", "gravity-flip", "examples.chat_bot:choose", *flags.split(), seeds
            done = flipgames(*command, "--out", tmp_path, cwd=ROOT, env=os.environ | variables)
            done.requests = server.requests
            return done

        yield run
        server.shutdown()


def test_it_plays_through_an_endpoint_that_is_busy_vague_and_cut_off(chat, tmp_path):
    chunks = [{"type": "thinking", "thinking": "Action: advance"}, {"type": "text", "text": WIN[0]}]
    cut_off = {"message": {"content": "Action: advance"}, "finish_reason": "length"}
    done = chat([429, "Either could work.", cut_off, chunks, *WIN[1:]])
    assert done.stdout.splitlines()[1].split()[2:5] == ["1/1", "6", "6"]
    assert "Replies that were cut off by a token limit: 1" in done.stderr
    path, key, body = done.requests[2]
    assert (path, key, body["temperature"]) == ("/v1/chat/completions", "Bearer key", 0)
    assert "Your last reply" in body["messages"][0]["content"]
    episode = json.loads((tmp_path / "episodes.jsonl").read_text())
    assert episode["notes"][1] == [{"input_tokens": 9, "output_tokens": 2}]
    assert [len(move) for move in episode["seconds"]] == [3, 1, 1, 1, 1, 1]
    about = json.loads((tmp_path / "settings.json").read_text())["about"]
    assert about == {"examples.chat_bot:choose": {"model": "tiny", "temperature": 0}}
    other = chat([], model="large")
    assert (other.returncode, other.requests) == (2, [])
    assert "other settings: the bot's ABOUT" in other.stderr


@pytest.mark.parametrize(
    ("outage", "cause"), [([401], "No credit"), ([429, 429], "429"), ([None, None], "Connection")]
)
def test_an_outage_scores_nothing(chat, tmp_path, outage, cause):
    done = chat([*WIN, "advance", *outage], "0-1")
    assert (done.returncode, done.stdout, cause in done.stderr) == (3, "", True), done.stderr
    assert f"1 of 2 episodes are in {tmp_path}. Add --resume" in done.stderr
