"""The example chat bot and Inspect, against a stand-in endpoint."""

import json
import os
import shutil
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from inspect_ai.log import read_eval_log

from tests.support.processes import flipgames, run
from tests.support.samples import ROOT

WIN = ["flip-advance"] * 4 + ["advance"] * 2
FAILED = {"message": {"content": "Action: advance"}, "finish_reason": "error"}


class StandIn(BaseHTTPRequestHandler):
    """Its script has a reply, a status to refuse with, a whole choice, or None to hang up."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if (line := self.server.script.pop(0)) is None:
            return
        if line == "hang":
            time.sleep(8)
            return
        if line == "too long":
            line, error = 400, {"message": "Too long", "code": "context_length_exceeded"}
        else:
            error = {"message": "No credit"}
        choice = line if isinstance(line, dict) else {"message": {"content": line}}
        choice = {"index": 0, "finish_reason": "stop"} | choice
        usage = {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}
        answer = {"model": "tiny", "choices": [choice], "usage": usage}
        is_refusal = isinstance(line, int)
        self.send_response(line if is_refusal else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps({"error": error} if is_refusal else answer).encode())


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def chat(server, tmp_path):
    def play(script, seeds="0", model="tiny", seconds=60):
        server.script, server.requests = [*script], []
        variables = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "OPENAI_MODEL": model,
            "OPENAI_API_KEY": "key",
            "OPENAI_SETTINGS": '{"temperature": 0}',
            "OPENAI_RETRIES": "1",
            "NO_PROXY": "127.0.0.1",
        }
        flags = f"--difficulty easy --no-baselines --move-timeout {seconds} --resume --seeds"
        command = "eval", "gravity-flip", "examples.chat_bot:choose", *flags.split(), seeds
        done = flipgames(*command, "--out", tmp_path, cwd=ROOT, env=os.environ | variables)
        done.requests = server.requests
        return done

    return play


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
    ("outage", "cause"),
    [
        ([401], "No credit"),
        ([429, 429], "429"),
        ([None, None], "Connection"),
        ([FAILED], "no reply"),
        ([FAILED | {"finish_reason": "abort"}], "no reply"),
        ([FAILED | {"finish_reason": None}], "no reply"),
        ([{"message": None}], "no reply"),
        (["hang"], "No reply after 5"),
    ],
)
def test_an_outage_scores_nothing(chat, tmp_path, outage, cause):
    done = chat([*WIN, "advance", *outage], "0-1", seconds=5 if outage == ["hang"] else 60)
    assert (done.returncode, done.stdout, cause in done.stderr) == (3, "", True), done.stderr
    assert f"1 of 2 episodes are in {tmp_path}. Add --resume" in done.stderr


@pytest.fixture
def inspect(server, tmp_path):
    def command(script, *arguments):
        server.script, server.requests = [*script], []
        url = f"http://127.0.0.1:{server.server_port}/v1"
        variables = {"LOCAL_BASE_URL": url, "LOCAL_API_KEY": "key", "NO_PROXY": "127.0.0.1"}
        variables["XDG_STATE_HOME"] = str(tmp_path / "state")
        variables["PYTHONPATH"] = os.pathsep.join([*sys.path, str(tmp_path)])
        run("inspect", *arguments, "--display", "none", cwd=tmp_path, **variables)
        return read_eval_log(max((tmp_path / "logs").iterdir(), key=os.path.getmtime))

    return command


PLAY = "eval flipgames/play -T game=gravity-flip -T seeds=0 -T difficulty=easy"
PLAY = (*PLAY.split(), "--model", "openai-api/local/tiny")


def metrics(log):
    return {name: one.value for score in log.results.scores for name, one in score.metrics.items()}


def test_eval_and_inspect_agree_on_lost_replies_and_a_log_can_be_scored_again(chat, inspect):
    script = ["too long", " " * 2**20 + "Action: advance", WIN[0], "Hmm.", *WIN[1:]]
    assert chat(script).stdout.splitlines()[1].split()[-2:] == ["22.2%", "11.1%"]
    log = inspect(script, *PLAY)
    expected = {"mean": 1, "stderr": 0, "solved": 1, "unreadable": 2 / 9, "cut_off": 1 / 9}
    expected["second_chances"] = 0
    assert metrics(log) == expected
    flags = "--scorer", "flipgames/episode_score", "--action", "overwrite", "--overwrite"
    again = inspect([], "score", log.location, *flags)
    assert metrics(again) == expected


@pytest.mark.parametrize("outage", [FAILED, "hang"])
def test_an_outage_has_no_score_in_inspect_and_its_retry_goes_on(inspect, server, outage):
    log = inspect([WIN[0], outage], *PLAY, "--time-limit", "6")
    assert (log.status, log.samples[0].scores or None) == ("error", None)
    found = metrics(inspect(WIN[1:], "eval-retry", log.location))
    assert (found["mean"], found["second_chances"], len(server.requests)) == (1, 0, 5)


def test_a_retry_in_inspect_that_lacks_the_earlier_answers_is_a_second_chance(inspect, tmp_path):
    log = inspect([WIN[0], FAILED], *PLAY)
    shutil.rmtree(tmp_path / "state")
    assert metrics(inspect(WIN, "eval-retry", log.location))["second_chances"] == 1


def test_a_retry_in_inspect_keeps_its_secret_level_and_an_own_score_is_scored_again(
    inspect, tmp_path
):
    (installed := tmp_path / "words-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: words\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[flipgames.games]\nwords = words:Words\n")
    task = "eval", "flipgames/play", "-T", "game=words", "-T", "difficulty=easy"
    model = "--model", "openai-api/local/tiny", "--limit", "1"
    log = inspect(["Action: tests", FAILED], *task, *model)
    word = log.samples[0].metadata["level"]["word"]
    retried = inspect([f"Action: guess {word}"], "eval-retry", log.location)
    assert metrics(retried)["mean"] == 5
    flags = "--scorer", "flipgames/episode_score", "--action", "overwrite", "--overwrite"
    assert metrics(inspect([], "score", retried.location, *flags)) == metrics(retried)
