"""What the client gives back behaves as ordinary Pydantic models do."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from flipgames import models
from flipgames.client import Client


@pytest.fixture(scope="module", params=["gravity-flip", "gap-flip"])
def answers(request, flipgames_url):
    with Client(flipgames_url) as client:
        game = client.game(request.param)
        session, description = game.create(), game.describe()
        action, level = session.legal_actions[0], description.levels[0]
        return [
            *(session, session.state, description, level, game.hint(session)),
            *(game.act(session, action), game.batch(session, [action]), game.replay([action])),
            *game.steps([(session, action), ("none", action)]),
            *game.check_levels([level]),
        ]


def test_a_session_is_of_its_games_public_class(answers):
    session = answers[0]
    assert type(session) is getattr(models, type(session).__name__) is type(answers[5].session)
    assert isinstance(session, models.Session)


@pytest.mark.parametrize("by_alias", [False, True])
def test_each_reads_its_own_dump(answers, by_alias):
    for answer in answers:
        assert type(answer).model_validate(answer.model_dump(by_alias=by_alias)) == answer
        assert type(answer).model_validate_json(answer.model_dump_json(by_alias=by_alias)) == answer


def test_each_can_cross_to_a_new_process_and_back(answers):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(list, answers).result() == answers
