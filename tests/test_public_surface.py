"""What programs may rely on. Names and parameters may be added here, and never taken away."""

import importlib
import inspect
import pydoc
import subprocess
import sys

import pytest

from flipgames.client import AsyncClient, Client

NAMES = {
    "flipgames": "__version__",
    "flipgames.agents": "Unavailable read_plan read_reply reward",
    "flipgames.client": "ApiError AsyncClient Client",
    "flipgames.gym": "GapFlipEnv GravityFlipEnv action_text observe",
    "flipgames.inspect_tasks": "plan play",
    "flipgames.puzzle": "Action Budget Cell Illegal Level Puzzle SeededRandom State Status",
    "flipgames.server": "Settings create_app create_router",
    "flipgames.sim": "Position start",
    "flipgames.testing": "flipgames_url live_server",
    "flipgames.models": "BatchResult Contest ContestList ContestSummary GameDescription "
    "GapFlipAction GapFlipCommand "
    "GapFlipFlip GapFlipLevel GapFlipSession GapFlipState GravityFlipAction GravityFlipLevel "
    "GravityFlipSession GravityFlipState Hint LevelCheck NewContest NewScorecard Outcome "
    "OwnStanding PlayerEntries Problem Progress RankedRecord ReplayResult Result Scorecard "
    "Session Standing",
}
OPERATIONS = {
    "act": "session action expected_version idempotency_key",
    "batch": "session actions expected_version idempotency_key",
    "board": "session format",
    "board_png": "session",
    "check_levels": "levels analysis",
    "close_contest": "contest at",
    "contests": "cursor limit",
    "delete_contest": "contest",
    "entries": "player cursor limit",
    "entry_record": "contest entry_id",
    "put_contest": "contest suite levels seed difficulty count name max_actions opens_at closes_at "
    "open figures",
    "rename_entry": "contest entry_id name player",
    "connect": "session",
    "contest": "contest cursor limit",
    "create_contest": "suite levels seed difficulty count name max_actions opens_at closes_at "
    "open idempotency_key figures",
    "create": "levels save seed difficulty count ranked max_actions forbid idempotency_key figures",
    "create_scorecard": "suite levels seed difficulty count name max_actions forbid "
    "idempotency_key figures",
    "delete": "session",
    "describe": "",
    "enter": "contest name player idempotency_key",
    "entry_replay": "contest entry_id first_frame",
    "fork": "session idempotency_key",
    "frames": "session first_frame distances",
    "get": "session",
    "hint": "session",
    "load": "session save expected_version idempotency_key",
    "permissions": "session",
    "preview": "session action",
    "progress": "session",
    "record": "session",
    "records": "sessions",
    "remove_entry": "contest entry_id",
    "replay": "actions levels save frames first_frame distances",
    "restart": "session expected_version idempotency_key",
    "revoke_share": "session",
    "save": "session",
    "scorecard": "scorecard",
    "share": "session",
    "standing": "session",
    "steps": "steps",
    "watch": "session",
}


def parameters(function):
    return " ".join(inspect.signature(function).parameters)


@pytest.mark.parametrize("name", NAMES)
def test_modules(name):
    module = importlib.import_module(name)
    assert module.__all__ == NAMES[name].split()
    assert all(hasattr(module, public) for public in module.__all__)


@pytest.mark.parametrize("client", [Client, AsyncClient])
def test_clients(client):
    assert parameters(client) == "url api_key headers cookies timeout retries transport"
    game = client().gap_flip
    public = [name for name in dir(game) if not name.startswith("_")]
    assert {name: parameters(getattr(game, name)) for name in public} == OPERATIONS


def test_a_live_server_needs_no_pytest():
    program = (
        "import sys; sys.modules['pytest'] = None; from flipgames.testing import *; live_server"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("name", OPERATIONS)
def test_both_clients_show_what_they_really_take_and_give(name):
    plain, awaited = (getattr(client().gap_flip, name) for client in (Client, AsyncClient))
    is_stream = name in ("connect", "watch")
    assert plain.__doc__.strip()
    assert "Call" not in pydoc.render_doc(plain)
    assert [inspect.iscoroutinefunction(one) for one in (plain, awaited)] == [False, not is_stream]
