"""No score rests on a par that nobody proved."""

import json

import pytest

from flipgames import sim
from flipgames.engine.generate import Generate
from flipgames.service.backend import Backend
from flipgames.service.settings import Settings
from tests.support.api import OPERATIONS, refused
from tests.support.clock import from_now
from tests.support.processes import flipgames, workers_of
from tests.support.samples import DETOUR, GAP, MIRROR, STAIRS, UNSOLVABLE, WORST, P, campaign

scoring = pytest.mark.parametrize(
    ("route", "more"), [("sessions", {"ranked": {}}), ("scorecards", {})], ids=["ranked", "card"]
)


@pytest.fixture
def short_sighted(shared):
    """Its search is too small for STAIRS."""
    return shared("--search-budget", 1)


@scoring
@pytest.mark.parametrize(
    ("level", "pointer", "cause"),
    [
        (STAIRS | {"par": 9}, "/par", "states a par of 9, but its true par is 3"),
        (STAIRS | {"par": 2}, "/par", "states a par of 2, but its true par is 3"),
        (STAIRS | {"par": 5, "solution": DETOUR}, "/par", "its true par is 3"),
        (UNSOLVABLE | {"par": 1}, "", "cannot be solved"),
        (STAIRS | {"solution": ["A h"]}, "/solution", "not won after its last move"),
        (STAIRS | {"solution": ["A v"]}, "/solution", "move 1 changes nothing"),
        (MIRROR | {"solution": ["A h"] * 3}, "/solution", "already won after move 1"),
    ],
)
def test_a_level_that_would_be_scored_wrongly_is_refused(api, route, more, level, pointer, cause):
    body = {"levels": [MIRROR, level | {"name": "Mine"}], **more}
    problem = refused(api.post(f"{P}/{route}", json=body), "invalid_level")
    assert problem["detail"].startswith("Level 2 (Mine) ") and cause in problem["detail"]
    assert problem["errors"][0]["pointer"] == f"/levels/1{pointer}"


def test_a_missing_par_is_filled_in(api):
    for level in STAIRS, STAIRS | {"solution": DETOUR}:
        session = api.new(P, levels=[level], ranked={})
        api.post(f"{session}/batch", json={"actions": DETOUR})
        record = api.get(f"{session}/record").json()
        assert (record["score"], record["par_proven"]) == (0.6, True)
        assert api.get(f"{session}/save").json()["levels"] == [STAIRS | {"par": 3}]


@scoring
def test_a_level_beyond_the_search_needs_its_solution(short_sighted, route, more):
    def post(level):
        return short_sighted.post(f"{P}/{route}", json={"levels": [level], **more})

    assert "levels check --write" in refused(post(STAIRS | {"par": 3}), "invalid_level")["detail"]
    wrong = refused(post(STAIRS | {"par": 3, "solution": DETOUR}), "invalid_level")
    assert "its solution gives a par of 5" in wrong["detail"]
    made = post(STAIRS | {"solution": DETOUR}).json()
    session = f"{P}/sessions/{made.get('sessions', [made['id']])[0]}"
    short_sighted.post(f"{session}/batch", json={"actions": DETOUR[2:]})
    record = short_sighted.get(f"{session}/record").json()
    assert (record["score"], record["par_proven"]) == (1, False)
    assert (record["levels"][0]["par"], record["levels"][0]["par_proven"]) == (5, False)


def test_no_answer_holds_a_solution(serve, tmp_path, clock):
    level = STAIRS | {"solution": [*DETOUR[:-1], "a   HORIZONTAL"]}
    (tmp_path / "gap-flip.json").write_text(json.dumps({"levels": [level]}))
    api = serve("--search-budget", 1, "--levels", tmp_path)
    shown = api.post(f"{P}/levels/check", json={"levels": [level]}).text
    assert json.loads(shown)["levels"][0].items() >= {"par": 5, "par_proven": False}.items()
    closing = {"levels": [level], "closes_at": from_now(3600)}
    contest = api.post(f"{P}/contests", json=closing).json()["id"]
    clock.jump(7200)
    for body in {}, {"ranked": {}}, {"levels": [level]}, {"levels": [level], "ranked": {}}:
        session = api.new(P, **body)
        ids = {"session_id": session.rpartition("/")[2], "scorecard_id": "none"}
        ids |= {"contest_id": contest, "entry_id": "none", "player": "none"}
        ids["share_id"] = api.post(f"{session}/share").json()["share_id"]
        for path, method, _ in OPERATIONS:
            if method == "get" and path.startswith(P) and not path.endswith("/events"):
                shown += api.get(path.format_map(ids)).text
    assert "HORIZONTAL" not in shown and "solution" not in shown and '"par":5' in shown


def test_only_a_level_that_is_new_and_scored_costs_a_search(serve):
    api = serve()
    api.new(P, levels=[WORST, UNSOLVABLE | {"par": 1}])
    api.new(P, ranked={})
    api.new(P, levels=campaign("gap-flip")[::-1], ranked={})
    assert api.post(f"{P}/scorecards", json={"suite": "deep-v1"}).is_success
    assert not workers_of(api.process)


@pytest.mark.anyio
async def test_what_was_generated_checked_or_proved_is_not_searched_again():
    backend = Backend(Settings(), [GAP])
    levels, checked, proved = (
        backend.levels[GAP.id],
        *map(GAP.models.level.model_validate, (MIRROR, STAIRS)),
    )
    async with backend.running():
        [generated] = await levels.generate(Generate(seed=99))
        await levels.check([checked], with_analysis=False)
        await levels.with_pars([proved])
        backend.searchers.refuse_all()
        again = [
            one.model_copy(update={"name": "New", "par": None})
            for one in (generated, checked, proved)
        ]
        assert [one.par for one in await levels.with_pars(again)] == [generated.par, 1, 3]


def test_a_request_gets_the_same_pars_whatever_was_asked_before(serve):
    room = STAIRS | {"solution": DETOUR}
    glutton = campaign("gap-flip")[-1]
    glutton = glutton | {"solution": sim.start("gap-flip", levels=[glutton]).solution()}
    requests = [glutton, room], [room], [STAIRS, room, glutton], [room, room]

    def pars_of(api, levels):
        record = api.get(f"{api.new(P, levels=levels, ranked={})}/record").json()
        return [level["par"] for level in record["levels"]]

    found = []
    for order in requests, requests[::-1]:
        api = serve("--search-budget", 12)
        api.post(f"{P}/levels/check", json={"levels": order[0]})
        found.append({str(levels): pars_of(api, levels) for levels in order * 2})
    assert found[0] == found[1]
    assert (found[0][str([glutton, room])][1], found[0][str([room])]) == (5, [3])


def test_a_campaign_is_held_to_its_pars_as_the_server_starts(serve, tmp_path):
    def write(*levels):
        (tmp_path / "gap-flip.json").write_text(json.dumps({"levels": levels}))

    for level, cause in (
        (STAIRS | {"par": 9}, "its true par is 3"),
        (UNSOLVABLE, "cannot be solved"),
    ):
        write(MIRROR, level)
        done = flipgames("serve", "--port", 0, "--levels", tmp_path)
        assert done.returncode == 2 and "gap-flip.json: Level 2 " in done.stderr
        assert cause in done.stderr
    write(STAIRS, WORST)
    api = serve("--levels", tmp_path, "--search-budget", 1000)
    assert api.get(api.new(P)).json()["state"]["par"] == 3
    problem = refused(api.post(f"{P}/sessions", json={"ranked": {}}), "invalid_level")
    assert problem["detail"].startswith("Level 2 is beyond the search")


def test_the_usual_limit_never_stops_perfect_play(short_sighted):
    long_way = STAIRS | {"solution": ["A h"] * 600 + DETOUR}
    card = short_sighted.post(f"{P}/scorecards", json={"levels": [long_way]}).headers["location"]
    assert short_sighted.get(card).json()["episodes"][0]["max_actions"] == 2 * 605
    session = short_sighted.new(P, levels=[long_way] * 20, ranked={})
    assert short_sighted.get(f"{session}/record").json()["max_actions"] == 2 * 20 * 606
