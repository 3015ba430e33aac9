"""Examples for the published contract, made by the games themselves so that they stay true."""

from pydantic_core import from_json

from flipgames.contract.dicts import ResultDict
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import SaveDict, write_save
from flipgames.service import turns, views

_SESSION_ID = "hT3kq0v9Zb1sWmC8yLxA4g"


def example_levels(game: AnyGame) -> Json:
    return {"levels": from_json(make_pack(game, [game.example_level]).source)}


def _first_turn(game: AnyGame) -> turns.SingleTurn:
    return turns.act(game.actions[0], game, game.start(make_pack(game, [game.example_level])))


def example_save(game: AnyGame) -> SaveDict:
    return write_save(game, _first_turn(game).run)


def example_result(game: AnyGame) -> ResultDict:
    turn = _first_turn(game)
    return turn.answer(views.session(game, _SESSION_ID, turn.run, 1))
