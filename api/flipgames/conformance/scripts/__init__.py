"""Writing a game's transcripts. Each promise has one script, which serves every game."""

import json
from collections.abc import Callable, Iterator, Mapping

from flipgames.conformance.sample import Sample
from flipgames.conformance.scripts import contests, results, routes, rules
from flipgames.conformance.scripts.script import Script
from flipgames.conformance.subject import NotChecked
from flipgames.engine.fields import Json

Write = Callable[[Sample], Script]

COMMON_SCRIPTS: tuple[Write, ...] = (
    routes.sessions,
    routes.first_errors,
    routes.board,
    routes.cors,
    routes.saves,
    routes.guards,
    routes.bulk,
    routes.no_hints,
    routes.api_key,
    routes.errors,
    routes.campaign,
    routes.generator,
    results.progress,
    results.ranked,
    results.ranked_hints,
    results.ranked_links,
    results.scorecards,
    results.links,
    results.frames,
    results.frames_with_hints,
    results.ranked_records,
    results.forbid,
    contests.contests,
    contests.contests_generator,
    contests.contests_players,
    contests.contests_operator,
    contests.contests_no_operator,
    contests.api_key_contests,
)
OWN_GAME_SCRIPTS: tuple[Write, ...] = (
    rules.rules,
    rules.saves_open,
    rules.hints,
    rules.ranked_pars,
)
"""The built-in games have scripts of their own for these, which follow their written rules."""


def name_of(write: Write) -> str:
    return write.__name__.replace("_", "-")


def scripts_of(
    sample: Sample, writers: tuple[Write, ...]
) -> Iterator[tuple[str, Script | NotChecked]]:
    """By name, each script, or why it cannot be written for this game.

    Only the operator may use some routes of a game with secrets. A script that has those is written
    twice: for a server that has an API key, and without them for one that has none.
    """
    for write in (*writers, *[rules.saves_secrets] * sample.game.has_secrets):
        try:
            whole = write(sample)
            part = write(sample._replace(is_a_player=True)) if sample.game.has_secrets else whole
        except NotChecked as gap:
            yield name_of(write), gap
            continue
        if part.steps == whole.steps:
            yield name_of(write), whole
            continue
        if "an API key" not in whole.requires:
            whole.requires.append("an API key")
            part.requires.append("no API key")
            yield f"{name_of(write)}-as-a-player", part
        yield name_of(write), whole


def text_of(script: Script) -> str:
    """A line for each part of a step, which keeps differences between versions readable."""

    def lines(fields: Mapping[str, object], indent: str) -> str:
        return ",\n".join(f"{indent}{json.dumps(k)}: {json.dumps(v)}" for k, v in fields.items())

    head: Json = {"format_version": 1, "about": script.about, "requires": script.requires}
    steps = ",\n".join(f"    {{\n{lines(step, ' ' * 6)}\n    }}" for step in script.steps)
    return f'{{\n{lines(head, "  ")},\n  "steps": [\n{steps}\n  ]\n}}\n'
