"""What each peer does for a move: our rules and our answer, with no store, guard or metric."""

from collections.abc import Sequence
from secrets import token_hex

from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import ResultDict
from flipgames.engine.fields import Json
from flipgames.engine.game import Level, Run
from flipgames.engine.levels import make_pack
from flipgames.files.installed import game_named
from flipgames.service import turns, views

GAME = game_named("gap-flip")
MODELS = api_models(GAME)
SESSIONS = "/v1/games/gap-flip/sessions"
# These are flipgames's own uvicorn options, so that none of them counts in its favour.
UVICORN: Json = {"proxy_headers": False, "server_header": False, "ws_per_message_deflate": False}

_runs: dict[str, tuple[Run, int]] = {}


def create(levels: Sequence[Level] | None) -> str:
    session_id = token_hex(16)
    assert GAME.example_level
    _runs[session_id] = GAME.start(make_pack(GAME, levels or [GAME.example_level])), 0
    return session_id


def play(session_id: str, action: object) -> ResultDict:
    run, version = _runs[session_id]
    turn = turns.act(action, GAME, run)
    _runs[session_id] = run, version = turn.run, version + turn.changed
    return turn.answer(views.session(GAME, session_id, run, version))
