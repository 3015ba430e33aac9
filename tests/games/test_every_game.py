"""What must hold for any game. Lights Out stands for those that authors write."""

import pickle
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lights_out import LightsOut
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from flipgames.contract.api_models import api_models
from flipgames.engine.game import Status
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels, make_pack, read_pack
from flipgames.engine.pack import pack_in_use
from flipgames.engine.runs import RESTART, play, repeat_changes
from flipgames.engine.saves import restore, write_save
from flipgames.errors.refusal import Refusal
from flipgames.games import GAMES
from flipgames.games.authored import authored
from flipgames.service import turns, views
from tests.support.samples import after, restored
from tests.support.strategies import json_values

pytestmark = pytest.mark.parametrize(
    "game", [*GAMES, authored(LightsOut)], ids=lambda game: game.id
)

SEEDS = st.integers(0, 5)
CHOICES = st.lists(st.integers(0, 99), max_size=60)


def wander(game, seed, choices):
    """The start, and the actions of a walk that mixes good moves with any others."""
    start = run = game.start(
        make_pack(game, generate_levels(game, Generate(seed=seed, difficulty="easy", count=2)))
    )
    wire, values = TypeAdapter(game.models.action), []
    for choice in choices:
        good = game.solver.solve(run, 10_000).actions[:1]
        options = [*good * 8, *game.describe(run).legal_actions, *game.actions, "nonsense"]
        values.append(wire.validate_python(options[choice % len(options)]))
        run, _ = game.reduce(run, game.read_action(values[-1]))
    return start, values


@given(SEEDS, CHOICES)
def test_each_step_is_pure_and_keeps_to_the_published_models(game, seed, choices):
    run, values = wander(game, seed, choices)
    for value in values:
        snapshot = pickle.dumps(run)
        turn = turns.act(value, game, run)
        answer = to_jsonable_python(turn.answer(views.session(game, "id", turn.run, 0)))
        assert answer["session"]["state"]["status"] == turn.run.status
        # An own game's cells leave out the optional fields that they do not have.
        options = {"by_alias": True, "exclude_unset": not game.is_built_in}
        result = api_models(game).result.model_validate(answer)
        assert result.model_dump(mode="json", **options) == answer
        assert answer["changed"] == game.outcomes[answer["outcome"]] == (turn.run != run)
        assert answer["changed"] == (answer["effect"] is not None)
        assert answer["message"].endswith(".")
        assert pickle.loads(snapshot) == run
        run = turn.run


@given(SEEDS, CHOICES)
def test_the_same_actions_give_the_same_run_and_so_do_their_changes(game, seed, choices):
    start, values = wander(game, seed, choices)
    run, outcomes, changes = play(game, start, values)
    assert play(game, start, values) == (run, outcomes, changes)
    assert len(changes) == sum(game.outcomes[outcome] for outcome in outcomes)
    assert repeat_changes(game, start, changes) == run
    assert repeat_changes(game, start, [*changes, RESTART]) == game.restart(run)


@given(SEEDS, CHOICES, st.booleans())
def test_save_then_load_is_the_identity(game, seed, choices, restart):
    run = play(game, *wander(game, seed, choices))[0]
    run = game.restart(run) if restart else run
    save = api_models(game).save.model_validate(write_save(game, run))
    assert restore(game, save) == run


@given(json_values)
def test_the_reducer_is_total(game, value):
    start, _ = wander(game, 0, [])
    assert game.reduce(start, game.read_action(value))[1] in game.outcomes


def test_a_save_with_a_no_op_is_refused_by_that_action(game):
    start, values = wander(game, 0, [0, 0])
    with pytest.raises(Refusal) as caught:
        restored(game, start.pack, [*values, "nonsense"])
    assert caught.value.code == "invalid_save"
    assert caught.value.faults == [
        (("save", "actions", 2), "Action 3 of the save would change nothing (unknown_action).")
    ]
    assert caught.value.detail.startswith(caught.value.faults[0].detail)


def test_its_models_are_named_after_it_and_its_statuses_are_known(game):
    prefix = game.id.title().replace("-", "")
    level, state, effect, session, *_ = game.models
    assert [model.__name__ for model in (level, state, effect, session)] == [
        prefix + name for name in ("Level", "State", "Effect", "Session")
    ]
    assert get_args(session.model_fields["game"].annotation) == (game.id,)
    assert {"playing"} < {*get_args(state.model_fields["status"].annotation)} <= {*get_args(Status)}
    assert not game.outcomes.keys() & {"restarted", "loaded"}


def test_actions_are_lines_that_a_journal_can_hold(game):
    assert game.read_action(RESTART) is None
    for action in game.actions:
        assert (
            game.read_action(
                TypeAdapter(game.models.action).validate_python(game.publish_action(action))
            )
            == action
        )
        assert action.isprintable()
        assert action[0] not in "@!"


def test_equal_levels_are_held_once_and_are_freed_with_their_last_run(game):
    pack = make_pack(game, generate_levels(game, Generate(seed=77, difficulty="easy", count=2)))
    source, levels = pack.source, pack.levels
    assert (
        make_pack(game, generate_levels(game, Generate(seed=77, difficulty="easy", count=2))).levels
        is levels
    )
    assert pickle.loads(pickle.dumps(pack)).levels is read_pack(game, source).levels is levels
    del pack
    assert pack_in_use(game.id, source) is None
    assert read_pack(game, source).levels == levels


def test_a_pack_knows_its_game_and_its_source_has_no_nulls(game):
    pack = make_pack(game, [game.example_level.model_copy(update={"name": None})])
    assert (pack.game, b"null" in pack.source) == (game.id, False)
    assert pack_in_use(game.id, pack.source) == pack


@given(SEEDS, CHOICES)
def test_playing_many_is_playing_each(game, seed, choices):
    start, values = wander(game, seed, choices)
    assert play(game, start, values)[0] == after(game, start, *values)


@given(SEEDS, CHOICES)
def test_progress_gives_each_level_the_moves_that_were_made_while_it_was_played(
    game, seed, choices
):
    start, values = wander(game, seed, choices)
    run, step = play(game, start, values)[0], start
    moves = [0] * run.level
    for action in run.history:
        moves[step.level - 1] += action not in ("next-room", "finish", "next-level")
        step = after(game, step, action)
    assert [*game.moves_by_level(run)] == moves


def test_a_generated_levels_par_is_the_length_of_its_shortest_solution(game):
    start = game.start(
        make_pack(game, generate_levels(game, Generate(seed=3, difficulty="medium")))
    )
    assert game.par(start.pack.levels[0]) == len(game.solver.solve(start, 200_000).actions)


@given(SEEDS, CHOICES)
def test_its_legal_actions_as_text_are_those_that_it_lists(game, seed, choices):
    run = play(game, *wander(game, seed, choices))[0]
    assert [*map(game.publish_action, game.legal_actions(run))] == [
        *game.describe(run).legal_actions
    ]
