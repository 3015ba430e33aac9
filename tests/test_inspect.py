import base64
import json
import math
import random
import sys
import zlib
from functools import partial
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, get_model

from flipgames import sim
from flipgames.inspect_tasks import plan, play
from tests.support.processes import flipgames, run
from tests.support.samples import ROOT, STAIRS


def mumble(prompt):
    """A reply that depends on every character of the prompt, and often cannot be read."""
    legal = prompt.split("Legal actions: ")[1].splitlines()[0].split(", ")
    number = zlib.crc32(prompt.encode())
    return "Hmm." if number % 4 == 0 else f"Action: {legal[number // 4 % len(legal)]}"


def choose(session, prompt):
    return mumble(prompt)


def mock(answer, stop_reason="stop"):
    def output(messages, tools, tool_choice, config):
        [message] = messages
        made = ModelOutput.from_content("mock", answer(message), stop_reason)
        made.usage = inspect_ai.model.ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return made

    return get_model("mockllm/model", custom_outputs=output, memoize=False)


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

    def evaluate(task, model, **options):
        [log] = inspect_ai.eval(task, model, log_dir=str(tmp_path), display="none", **options)
        assert log.status == "success", log.error
        return read_eval_log(log.location, resolve_attachments=True)

    return evaluate


def scores(log):
    return [next(iter(sample.scores.values())) for sample in log.samples]


@pytest.mark.parametrize("game", ["gap-flip", "gravity-flip"])
def test_the_same_replies_give_the_same_score_as_eval(evaluate, game):
    task = play(game, seeds="0-9", difficulty="easy", max_moves=12)
    log = evaluate(task, mock(lambda message: mumble(message.text)))
    flags = "--seeds", "0-9", "--difficulty", "easy", "--max-moves", "12", "--json"
    done = flipgames("eval", game, "tests.test_inspect:choose", *flags, cwd=ROOT)
    episodes = [one for one in json.loads(done.stdout)["episodes"] if "choose" in one["bot"]]
    ours = [(one.value, one.metadata["result"], one.metadata["moves"]) for one in scores(log)]
    assert ours == [(one["score"], one["result"], one["moves"]) for one in episodes]
    assert len(set(ours)) > 1


def test_a_picture_takes_the_place_of_the_board(evaluate):
    moves = iter(sim.start("gap-flip", seed=0, difficulty="easy").solution())
    log = evaluate(play(seeds=0, difficulty="easy", image=True), mock(lambda _: next(moves)))
    picture, text = log.samples[0].messages[0].content
    assert base64.b64decode(picture.image.split(",")[1]).startswith(b"\x89PNG")
    assert "Legal actions" in text.text and "is at" not in text.text
    assert scores(log)[0].value == 1


def test_plans_are_rewarded_in_any_game(evaluate):
    task = plan("lights_out:LightsOut", seeds="0-1", difficulty=["easy"])
    answers = {one.input: f"Plan: {one.target}" for one in task.dataset[:1]}
    log = evaluate(task, mock(lambda message: answers.get(message.text, "No idea.")))
    assert [one.value for one in scores(log)] == [1, 0]


def test_a_reply_that_was_cut_off_chooses_nothing(evaluate):
    solution = sim.start("gap-flip", seed=0, difficulty="easy").solution()
    whole = mock(lambda _: ", ".join(solution), "max_tokens")
    assert scores(evaluate(plan(seeds=0, difficulty="easy"), whole))[0].value == 0
    first = mock(lambda _: solution[0], "max_tokens")
    assert scores(evaluate(play(seeds=0, difficulty="easy", max_moves=1), first))[0].answer == "?"


def test_a_limit_of_inspects_own_scores_the_episode_so_far(evaluate):
    task = play(seeds=0, difficulty="easy")
    [score] = scores(evaluate(task, mock(lambda _: "undo"), token_limit=7))
    assert (score.value, score.metadata["result"], score.metadata["moves"]) == (0, "timeout", 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "chess"}, "gap-flip"),
        ({"suite": "slow"}, "no suite slow"),
        ({"seeds": "9-1"}, "a range such as"),
        ({"difficulty": "gentle"}, "A difficulty is one of"),
        ({"suite": "quick-v1", "seeds": 0}, "only one of"),
        ({"max_moves": 0}, "max_moves must be"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(Exception, match=cause):
        play(**options)


def test_inspect_finds_the_tasks_by_their_entry_point(tmp_path):
    command = Path(sys.executable).with_name("inspect"), "eval", "flipgames/play", "flipgames/plan"
    options = "-T", "game=gravity-flip", "-T", "seeds=3-4", "-T", "difficulty=easy,medium"
    # The limit ends each sample before the mock is asked, which would download a tokenizer.
    model = "--model", "mockllm/model", "--message-limit", "1"
    run(*command, *options, *model, "--display", "none", cwd=tmp_path, XDG_STATE_HOME=str(tmp_path))
    logs = [read_eval_log(path) for path in (tmp_path / "logs").iterdir()]
    assert [log.status for log in logs] == ["success"] * 2
    assert [len(log.samples) for log in logs] == [4, 4]


@pytest.mark.parametrize("task", [play, plan])
def test_a_levels_par_is_proved_first(task, tmp_path):
    (file := tmp_path / "rooms.json").write_text(json.dumps({"levels": [STAIRS]}))
    assert task(levels=str(file)).dataset[0].metadata["par"] == 3
    file.write_text(json.dumps({"levels": [STAIRS | {"par": 9}]}))
    with pytest.raises(ValueError, match="Level 1 states a par of 9, but its true par is 3"):
        task(levels=str(file))


def test_a_par_above_the_move_limit_is_told(caplog):
    assert play(seeds=0, difficulty="hard", max_moves=5).metadata["beyond_max_moves"]
    assert "No model can clear these within max_moves=5: ['gap-flip-hard-0']" in caplog.text


def test_a_game_with_chance_and_a_score_gives_evals_scores(evaluate):
    task = play("twenty48:Twenty48", seeds=0, difficulty="easy", retries=0)
    (score,) = scores(evaluate(task, mock(lambda message: f"Action: {first_legal(message.text)}")))
    position = sim.start("2048", seed=0, difficulty="easy")
    while position.status == "playing":
        position, _ = position.step(position.legal_actions[0])
    assert (score.value, score.metadata["result"]) == (position.state.score, "lost")


def first_legal(prompt):
    return prompt.split("Legal actions: ")[1].splitlines()[0].split(", ")[0]


@pytest.mark.parametrize(
    ("replies", "mean"),
    [(["stop -4", "stop -2"], -3), (["stop 4", "say hi"], 2), (["stop -4", "say hi"], math.nan)],
)
def test_an_episode_that_did_not_end_never_beats_a_negative_score(evaluate, replies, mean):
    task, said = play("tests.support.typed_games:Notebook", max_moves=1), iter(replies)
    log = evaluate(task, mock(lambda _: next(said)), epochs=2)
    found = [one.metrics["mean"].value for one in log.results.scores if "mean" in one.metrics]
    assert found == [pytest.approx(mean, nan_ok=True)]


def test_retries_at_any_calls_give_the_episodes_of_a_run_with_none(evaluate):
    weather = random.Random(0)

    def flaky(message):
        if weather.random() < 0.5:
            raise RuntimeError("down")
        return mumble(message.text)

    task = partial(play, "gravity-flip", seeds="0-2", difficulty="easy", max_moves=8)
    calm = evaluate(task(), mock(lambda message: mumble(message.text)))
    stormy = evaluate(task(), mock(flaky), retry_on_error=50)
    assert scores(stormy) == scores(calm)
    assert sum(len(one.error_retries) for one in stormy.samples) > 2


def test_a_game_with_secrets_gets_secret_seeds_that_another_run_can_be_given():
    def levels(task):
        return [one.metadata["level"] for one in task.dataset]

    first, second = (play("words:Words", difficulty="easy") for _ in range(2))
    paired = play("words:Words", difficulty="easy", seeds=first.metadata["seeds"])
    assert levels(paired) == levels(first) != levels(second)
