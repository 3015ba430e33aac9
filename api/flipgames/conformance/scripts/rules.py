"""Scripts that pin an own game's rules, from seeded walks through its own code."""

from collections.abc import Iterator
from itertools import islice

from flipgames.conformance.sample import RulesOracle, Sample, choices, wander
from flipgames.conformance.scripts.script import NO_KEY, Script
from flipgames.engine.fields import Json
from flipgames.engine.seeded_random import SeededRandom

_WALKS = 4
_MOVES = 25


def _walks(sample: Sample) -> Iterator[tuple[list[Json], list[str]]]:
    """Levels, and actions for them. Some are refused, since that is a rule too."""
    game = sample.game
    yield sample.levels, sample.way
    for seed in range(_WALKS):
        levels, random = [sample.levels[seed % 2]], SeededRandom(f"refused {seed}")
        moves = islice(
            wander(game, game.models.level.model_validate(levels[0]), seed, may_end=seed > 1),
            _MOVES,
        )
        oracle, actions = RulesOracle(game, levels), []
        others = [*(game.controls() or {}).get("actions", ()), *game.guesses, *game.actions]  # type: ignore[misc]
        for move in moves:
            other = random.pick(others)
            is_listed = game.legal_actions(oracle.run) and other in choices(game, oracle.run)
            if not is_listed and game.reduce(oracle.run, other)[0] is oracle.run:
                actions.append(other)
            actions.append(move)
            oracle.play(move)
        yield levels, [*actions, "undo"]


def rules(sample: Sample) -> Script:
    s = Script("These moves lead to these positions.", sample)
    s.steps.clear()
    for levels, actions in _walks(sample):
        s.start_again(levels).create({"levels": levels})
        s.steps[-1]["about"] = "the start of a level"
        for count, action in enumerate(actions, start=1):
            s.act(action)
            earlier = "..., " * (count > _MOVES)
            s.steps[-1]["about"] = f"after {earlier}{', '.join(actions[:count][-_MOVES:])}"
    return s


def saves_open(sample: Sample) -> Script:
    s = Script("These saves open at these positions.", sample)
    for levels, actions in _walks(sample):
        s.start_again(levels).outcomes(actions)
        s.create({"save": s.saved()})
        s.steps[-1]["about"] = f"a save of {', '.join(s.saved()['actions'][:_MOVES])}"
    return s


def hints(sample: Sample) -> Script:
    s = Script("A hint is a shortest way.", sample, sample.levels[:1], ["hints"])
    hint, check, body = f"{s.path}/hint", f"{s.game}/levels/check", {"levels": sample.levels[:1]}
    if not sample.game.solver:
        s.refused("no solver", "GET", hint, 403, "hints_disabled")
        return s.refused("no solver", "POST", check, 403, "hints_disabled", json=body)
    found = {"status": "found", "distance": len(way)} if (way := s.oracle.solution()) else {}
    s.ok("hint", "GET", hint, found)
    return s.ok("check", "POST", check, {"levels": [{"par": len(way)} if way else {}]}, json=body)


def ranked_pars(sample: Sample) -> Script:
    s = Script("A ranked session has its level's true par, if it is scored by one.", sample)
    par = sample.ending.par
    bare = {name: value for name, value in sample.levels[0].items() if name != "par"}
    creates = f"{s.game}/sessions"
    s.step(
        "create",
        "POST",
        creates,
        {"status": 201},
        {"id": "/json/id"},
        json={"levels": [bare], "ranked": {}},
    )
    s.ok("filled in", "GET", f"{s.path}/record", {"levels": [{"par": par}]})
    if par:
        wrong = {"levels": [{**bare, "par": par + 1}], "ranked": {}}
        s.refused("a wrong par", "POST", creates, 422, "invalid_level", "/levels/0/par", json=wrong)
    return s


def saves_secrets(sample: Sample) -> Script:
    sample = sample._replace(is_a_player=False)
    s = Script(
        "A player cannot try a move for free, or save before the end.", sample, sample.levels[:1]
    )
    requests: list[tuple[str, str, Json]] = [
        ("GET", "save", {}),
        ("POST", "restart", {}),
        ("POST", "batch", {"json": {"actions": sample.way[:1]}}),
        ("POST", "preview", {"json": {"action": sample.way[0]}}),
        ("POST", "load", {"json": {"save": s.saved()}}),
    ]
    for method, route, sent in requests:
        s.refused("a player", method, f"{s.path}/{route}", 403, "not_permitted", **sent, **NO_KEY)
    s.step("a player", "POST", f"{s.path}/fork", {"status": {"$in": [401, 403]}}, **NO_KEY)
    s.step("a player", "GET", f"{s.path}/hint", {"status": 403}, **NO_KEY)
    s.step("share", "POST", f"{s.path}/share", {"status": 200}, {"link": "/json/share_id"})
    for path in (
        f"{s.path}/replay",
        f"{s.game}/shared/{{{{link}}}}/replay",
        f"{s.game}/shared/{{{{link}}}}/save",
    ):
        s.refused("a player", "GET", path, 403, "not_permitted", **NO_KEY)
    if sample.known_ending:
        s.act(*sample.way[: sample.ending.moves])
        s.ok(
            "once it is over", "GET", f"{s.path}/save", {"actions": s.saved()["actions"]}, **NO_KEY
        )
    return s
