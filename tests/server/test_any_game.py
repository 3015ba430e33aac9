"""Typed actions, a game's own score and chance, through a real server."""

import jsonschema
import pytest
from words import Guess

from flipgames.client import Client
from flipgames.files.installed import game_named
from tests.support.api import refused
from tests.support.typed_games import SetDial

GAMES = (
    "words:Words",
    "twenty48:Twenty48",
    "tests.support.typed_games:Notebook",
    "tests.support.typed_games:Dealt",
)
W, T, N, D = (f"/v1/games/{name}" for name in ("words", "2048", "notebook", "dealt"))
FLAGS = "--game", ",".join(GAMES)


def test_a_word_game(serve):
    api = serve(*FLAGS)
    session = api.new(W, ranked={})
    wrong = refused(api.act(session, {"type": "guess", "word": "cranes"}), "invalid_request")
    assert wrong["errors"][0]["pointer"] == "/action/word"
    refused(api.act(session, {"type": ["guess"]}), "invalid_request")
    for _ in range(3):
        typo = api.act(session, "zzzzz").json()
    assert (typo["outcome"], typo["message"]) == ("illegal_action", "That is not in the word list.")
    assert "guess <word>" in api.act(session, "zz").json()["message"]
    for word in "crane", "moist", "bulky", "crane", "moist":
        answer = api.act(session, {"type": "guess", "word": word})
        shown = answer.json()["session"]
        assert (shown["legal_actions"], shown["state"]["score"]) == ([], None)
        assert len(answer.content) < 2048
    won = api.act(session, "guess plant").json()
    assert won["effect"] == {"action": {"type": "guess", "word": "plant"}}
    assert won["session"]["state"]["score"] == api.get(f"{session}/record").json()["score"] == 1
    contract = api.get("/openapi.json").json()
    for name, body in ("WordsResult", won), ("WordsActionRequest", won["effect"]):
        jsonschema.validate(body, {**contract, "$ref": f"#/components/schemas/{name}"})
    assert contract["components"]["schemas"]["WordsGuessAction"]["required"] == ["type", "word"]
    assert "Game2048State" in contract["components"]["schemas"]
    assert not api.get(W).json()["hints"]
    refused(api.get(f"{api.new(N)}/hint"), "hints_disabled")
    assert "hint" not in api.get(f"{api.new(N)}/permissions").json()["allowed"]

    for name in GAMES:
        game_named(name)
    with Client(api.url) as client:
        words, notebook = client.game("words"), client.game("notebook")
        assert words.act(words.create(), Guess(word="plant")).outcome == "completed"
        played = notebook.act(notebook.create(), SetDial(dial="left", label=None))
        assert played.effect.action.label is None
        assert notebook.act(played.session, played.effect.action).effect == played.effect
        assert played.session.state.cells[0][0].action == {"type": "set-dial", "dial": "left"}
        assert notebook.act(played.session, "say no").message == "Not that.?"


def test_text_and_draws_outlast_a_restart(serve, shared_store):
    api = serve(*FLAGS, "--store", shared_store)
    notes, tiles = api.new(N), api.new(T)
    for text in "@1", "!restart", "a\u2028b\n!restart", "\x00":
        first = api.act(notes, {"type": "say", "text": text}, key=repr(text).encode().hex())
    api.act(notes, "undo")
    for way in ["up", "left", "down", "right"] * 6:
        api.act(tiles, way)
    before = [api.get(one).json() for one in (notes, tiles)]
    api.stop()
    api = serve(*FLAGS, "--store", shared_store)
    assert [api.get(one).json() for one in (notes, tiles)] == before
    again = api.act(notes, {"type": "say", "text": text}, key=repr(text).encode().hex())
    assert again.json() == first.json()


def play_out(api, session):
    shown, boards = api.get(session).json(), []
    while shown["state"]["status"] == "playing":
        assert "chance_seed" not in str(shown)
        shown = api.act(session, shown["legal_actions"][0]).json()["session"]
        boards.append(shown["state"]["position"]["tiles"])
    return boards, shown["state"]


def test_each_session_has_its_own_draws_and_a_contest_shares_them(serve):
    api = serve(*FLAGS)
    card = api.post(f"{T}/scorecards", json={"levels": [{}, {}]}).json()
    sessions = [api.new(T), api.new(T), *(api.new(T, generate={"seed": 1}) for _ in range(2))]
    sessions += [f"{T}/sessions/{one}" for one in card["sessions"]]
    refused(api.get(f"{sessions[0]}/save"), "not_permitted")
    refused(api.post(f"{sessions[0]}/preview", json={"action": "up"}), "not_permitted")
    assert api.act(sessions[0], "undo").json()["outcome"] == "illegal_action"
    games = [play_out(api, one) for one in sessions]
    assert len({str(boards) for boards, _ in games}) == len(sessions)
    points = [state["position"]["points"] for _, state in games]
    assert api.get(f"{T}/scorecards/{card['id']}").json()["score"] == sum(points[-2:]) / 2
    save = api.get(f"{sessions[0]}/save").json()
    assert api.post(f"{T}/replay", json={"save": save}).json()["state"] == games[0][1]

    entries = [api.post(f"{T}/contests/today/entries").headers["location"] for _ in range(2)]
    first, second = (play_out(api, one) for one in entries)
    assert first == second
    assert api.get(f"{entries[0]}/standing").json()["score"] == first[1]["score"] > 0

    dealt = [api.get(api.new(D, ranked={})).json()["state"] for _ in range(12)]
    assert all(one["par"] == -(-one["position"]["left"] // 3) > 0 for one in dealt)
    assert len({one["par"] for one in dealt}) > 1


def test_a_generator_with_no_seed_gets_a_secret_one(serve):
    api = serve()
    states = [api.get(api.new("/v1/games/gap-flip", generate={})).json()["state"] for _ in range(3)]
    assert {one["name"] for one in states} == {"Medium"}
    assert len({str(one["tokens"]) for one in states}) > 1


def test_own_scores_rank_whatever_their_sign_and_size(serve, any_store):
    api = serve(*FLAGS, "--store", any_store)
    contest = f"{N}/contests/{api.post(f'{N}/contests', json={'levels': [{}]}).json()['id']}"
    scores = [584, -1e-9, 1e90, 0, -40.5, 1356, -1e30, 0.25, None]
    for number, score in enumerate(scores):
        session = api.post(f"{contest}/entries", json={"name": str(score)}).headers["location"]
        if score is not None:
            api.act(session, {"type": "stop", "score": score, "won": number % 2 == 0})
            # Only the first ending counts.
            api.post(f"{session}/restart")
            api.act(session, "stop 1e99")
        assert api.get(f"{session}/record").json()["levels"][0]["score"] == score
        assert api.get(f"{session}/standing").json()["score"] == (score or 0)
    standings = api.get(contest).json()["standings"]
    assert [one["name"] for one in standings] == [
        *map(str, sorted(scores[:-1], reverse=True)),
        "None",
    ]


@pytest.mark.parametrize(("first", "so_far"), [(6, 3), (-6, None)])
def test_stopping_early_is_no_gain(serve, first, so_far):
    api = serve(*FLAGS)
    card = api.post(f"{N}/scorecards", json={"levels": [{}, {}]}).json()
    for session, expected in zip(card["sessions"], (so_far, first), strict=True):
        api.act(f"{N}/sessions/{session}", f"stop {first}")
        assert api.get(f"{N}/scorecards/{card['id']}").json()["score"] == expected
