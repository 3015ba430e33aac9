"""Actions with fields: as text, as objects, in saves and in replies."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from flipgames import sim
from flipgames.agents.replies import action_in, plan_in
from flipgames.conformance.promises import check_game
from flipgames.contract.api_models import api_models
from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.engine.saves import restore, write_save
from flipgames.files.installed import game_named
from flipgames.games.authored import authored
from flipgames.puzzle import Action
from tests.support.samples import after, open_run
from tests.support.typed_games import Countdown, Dealt, Notebook, Say, SetDial, Stop

NOTEBOOK, WORDS = authored(Notebook), game_named("words:Words")

texts = st.text(max_size=12) | st.sampled_from(
    ["", "@x", "!restart", "a\u2028b", "a\nb", "5", "null", '"q"', "[1]", " pad ", "undo", "É é"]
)
actions = st.builds(Say, text=texts) | st.builds(
    SetDial,
    to=st.floats(allow_nan=False, allow_infinity=False),
    label=texts | st.integers() | st.none(),
    path=st.lists(texts, max_size=3).map(tuple),
)


@given(actions)
def test_any_value_reaches_the_rules_as_it_is_and_outlasts_a_save(action):
    kind = "say" if isinstance(action, Say) else "set-dial"
    sent = {"action": {"type": kind, **action.model_dump(mode="json")}}
    text = api_models(NOTEBOOK).action_request.model_validate(sent).action
    assert text == NOTEBOOK.read_action(action) == NOTEBOOK.read_action(text)
    assert text.splitlines() == [text] and text.startswith(kind)
    assert NOTEBOOK.publish_action(text) == sent["action"]
    run = after(NOTEBOOK, open_run(NOTEBOOK, {}), text)
    assert run.state.lines == (() if action == Say(text="no") else (repr(action),))
    save = api_models(NOTEBOOK).save.model_validate(write_save(NOTEBOOK, run))
    assert restore(NOTEBOOK, save) == run


@pytest.mark.parametrize("value", [True, "1"])
def test_an_object_keeps_to_the_types_of_its_schema(value):
    validate = api_models(NOTEBOOK).action_request.model_validate
    action = {"type": "set-dial", **SetDial(dial="left").model_dump(mode="json")}
    assert validate({"action": action | {"to": 1}})
    with pytest.raises(ValidationError, match="wrong JSON type"):
        validate({"action": action | {"to": value}})


@pytest.mark.parametrize(
    ("game", "typed", "action"),
    [
        (WORDS, " Guess  CRANE ", "guess crane"),
        (WORDS, "crane", "guess crane"),
        (WORDS, "guess", "guess guess"),
        (WORDS, "guess cran", None),
        (WORDS, "guess crane moist", None),
        (WORDS, "", None),
        (NOTEBOOK, "say Hello there", 'say "Hello there"'),
        (NOTEBOOK, "hello", None),
        (NOTEBOOK, "SET-DIAL Left", "set-dial left 0.0 plain []"),
        (NOTEBOOK, 'set-dial left 2 "7" ["a b", "c"]', 'set-dial left 2.0 "7" ["a\\u0020b","c"]'),
        (NOTEBOOK, "stop nan", None),
        (NOTEBOOK, 'say "\\ud800"', 'say "\\"\\\\ud800\\""'),
        (NOTEBOOK, "say " + "x" * 1000, None),
        (NOTEBOOK, " Undo", "undo"),
    ],
)
def test_text_is_read_as_people_type_it(game, typed, action):
    assert game.read_action(typed) == action


@pytest.mark.parametrize(
    ("game", "reply", "action"),
    [
        (WORDS, "I like moist.\nAction: guess crane", "guess crane"),
        (WORDS, "Action: **CRANE**, which tests three common letters", "guess crane"),
        (WORDS, 'Action: {"type": "guess", "word": "crane"}', "guess crane"),
        (WORDS, "Action: guess crane or guess moist", None),
        (NOTEBOOK, "Action: stop (-2.5, false) because it is late", "stop -2.5 false"),
        (NOTEBOOK, "Action: say good day", 'say "good day"'),
    ],
)
def test_a_reply_names_a_typed_action(game, reply, action):
    assert action_in(game, reply) == action


def test_listed_typed_actions_are_objects_and_can_be_searched():
    game = authored(Countdown)
    run = open_run(game, {"target": 2})
    assert game.describe(run).legal_actions == [{"type": "add", "amount": n} for n in (1, 2)]
    assert game.reduce(run, "add 3") == (run, "illegal_action")
    assert len(game.solver.solve(open_run(game, {"target": 7}), 10_000).actions) == 3
    assert plan_in(game, "Plan: add 3, add 3, add 1") == ["add 3", "add 3", "add 1"]


def test_an_empty_list_is_not_the_end_of_the_game():
    position = sim.start("words", seed=1)
    assert (position.status, position.legal_actions) == ("playing", [])
    assert "guess <word>" in position.prompt and "over" not in position.prompt
    assert position.step({"type": "guess", "word": "crane"})[1] == "moved"
    with pytest.raises(ValueError, match="Words has no solver"):
        position.solution()
    with pytest.raises(ValidationError):
        position.step({"type": "guess", "word": "cranes"})


def test_the_longest_run_of_the_longest_actions_can_be_loaded():
    run, text = open_run(NOTEBOOK, *[{}] * 100), NOTEBOOK.read_action(Say(text='"' * 490))
    for _ in range(100):
        while (moved := NOTEBOOK.reduce(run, text))[1] == "moved":
            run, last = moved[0], run
        assert moved[1] == "limit_reached"
        run = after(NOTEBOOK, last, NOTEBOOK.read_action(Stop(score=0)), "next-level")
    assert run.status == "completed"
    assert len(json.dumps(write_save(NOTEBOOK, run))) + 100 * 16 * 1024 < MAX_BODY_BYTES
    assert run.history_bytes > sum(map(len, run.history))


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [("Undo", {}, "type undo, which is taken"), ("Pick", {"type": str}, "field type")],
)
def test_an_action_cannot_take_our_names(name, fields, cause):
    kind = type(name, (Action,), {"__annotations__": fields})
    with pytest.raises(ValueError, match=cause):
        authored(type("Odd", (Notebook,), {"actions": kind}))


@pytest.mark.parametrize("kind", [Notebook, Dealt])
def test_the_check_passes(kind):
    assert [one for one in check_game(authored(kind), 10**6) if one[1]] == []
