"""`flipgames conform`."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import httpx

from flipgames.cli.shared import Commands, add_api_key, add_games, between, say, server_url
from flipgames.client.sync.sender import open_http
from flipgames.conformance.checks import OPTIONAL_PARTS, Check, Choice, run_checks
from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies
from flipgames.conformance.junit import junit_xml
from flipgames.conformance.probes import probes
from flipgames.conformance.profiles import Profile, profile_of_check
from flipgames.conformance.report import details, standing, totals
from flipgames.conformance.transcripts.playing import transcripts_in
from flipgames.engine.fields import tidy_word
from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import installed_games
from flipgames.files.shipped import shipped
from flipgames.games import GAMES
from flipgames.service.settings import Settings


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("conform", help="test a server against the contract")
    add = parser.add_argument
    add("url", metavar="URL", type=server_url, help="the server, such as http://127.0.0.1:8000")
    add_api_key(parser)
    add_games(parser, "both built-in ones, unless the server lists others that are installed here")
    add(
        "--profile",
        type=tidy_word,
        choices=[*map(str, Profile)],
        default=str(Profile.FULL),
        help="how much of the API to check; each includes the last (default: full)",
    )
    add("--no-hints", action="store_true", help="expect the server to have hints turned off")
    parts = f"a part that the server lacks; repeatable: {', '.join(OPTIONAL_PARTS)}"
    add(
        "--without",
        metavar="PART",
        type=tidy_word,
        choices=OPTIONAL_PARTS,
        action="append",
        default=[],
        help=parts,
    )
    add("--skip", metavar="GLOB", action="append", default=[], help="such as '*/campaign'")
    add("--only", metavar="GLOB", action="append", default=[], help="such as 'gap-flip/retries*'")
    add("--seed", type=between(0), default=0, help="for the random walk (default: 0)")
    add("--transcripts", metavar="DIR", type=Path, help="run your own transcripts instead")
    add("--junit", metavar="FILE", type=Path, help="also write JUnit XML")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    offers = [
        "no hints" if options.no_hints else "hints",
        *(["an API key"] if options.api_key else []),
    ]
    profile, bodies = Profile[options.profile.upper()], Bodies()
    with open_http(options.url, options.api_key, timeout=60) as http:
        try:
            http.get("/healthz")
        except httpx.HTTPError as error:
            raise UsageError(f"No answer came from {options.url}: {error}") from None
        games = options.game or _games_on(http)
        for game in games:
            if game.has_secrets:
                say(f"Not checked: {game.id}, since the checks need its levels, which are secret")
        if not (games := [game for game in games if not game.has_secrets]):
            raise UsageError("No game is left to check.")
        ids = None if options.transcripts and not options.game else [game.id for game in games]
        choice = Choice(offers, options.without, options.skip, options.api_key, profile, ids)
        verdicts = [*run_checks(http, _checks(options, games), choice, _contract(games), bodies)]
    if not verdicts:
        raise UsageError(f"--only matches no check of the profile {profile}.")
    if options.junit:
        options.junit.write_bytes(junit_xml(verdicts))
    is_whole = not (options.only or options.skip or options.without)
    opening = () if options.transcripts else standing(verdicts, profile, is_whole)
    for line in (*opening, *details(verdicts)):
        say(line)
    if bodies.folder:
        say(f"The long bodies that those commands send are in {bodies.folder}")
    if options.without:
        say(f"Not checked: {', '.join(sorted(set(options.without)))}")
    say(totals(verdicts))
    return 1 if any(verdict.failure for verdict in verdicts) else 0


def _games_on(http: httpx.Client) -> Sequence[AnyGame]:
    with suppress(httpx.HTTPError, LookupError, TypeError, ValueError):
        listed = [game["id"] for game in http.get("/v1/games").json()["games"]]
        games = [game for game in installed_games() if game.id in listed]
        if not all(game.is_built_in for game in games):
            return games
    return GAMES


def _contract(games: Sequence[AnyGame]) -> Contract:
    """Another package's game is held to the contract that our own server would publish for it."""
    if all(game.is_built_in for game in games):
        return Contract()
    from flipgames.server.app import app_for  # It is slow to import.

    return Contract(app_for(games, Settings()).openapi())


def _checks(options: Namespace, games: Sequence[AnyGame]) -> list[Check]:
    if options.transcripts:
        checks = transcripts_in(options.transcripts)
    else:
        folders = tuple(f"{game.id}/" for game in games)
        transcripts = transcripts_in(shipped("schemas") / "transcripts")
        checks = [one for one in transcripts if one.name.startswith(folders)]
        checks += probes(games, options.seed)
        checks = [one._replace(profile=profile_of_check(one.name)) for one in checks]
    chosen = [one for one in checks if any(fnmatch(one.name, glob) for glob in options.only or "*")]
    if not chosen:
        raise UsageError(f"--only matches no check. Their names are like {checks[0].name}.")
    return chosen
