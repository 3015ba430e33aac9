"""`flipgames conform`."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import httpx

from flipgames.cli.shared import Commands, add_api_key, add_games, between, say, server_url
from flipgames.client.sync.sender import open_http
from flipgames.conformance.checks import NO_CHECK, OPTIONAL_PARTS, Check, Choice, run_checks
from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies
from flipgames.conformance.junit import junit_xml
from flipgames.conformance.kit import checks_in, checks_of, openapi_in
from flipgames.conformance.profiles import Profile
from flipgames.conformance.report import details, standing, totals
from flipgames.conformance.transcripts.playing import transcripts_in
from flipgames.engine.fields import tidy_word
from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import installed_games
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
    add("--contract", metavar="DIR", type=Path, help="an own game's files, in place of its code")
    add("--transcripts", metavar="DIR", type=Path, help="run your own transcripts instead")
    add("--junit", metavar="FILE", type=Path, help="also write JUnit XML")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    offers = [
        "no hints" if options.no_hints else "hints",
        "an API key" if options.api_key else "no API key",
    ]
    profile, bodies = Profile[options.profile.upper()], Bodies()
    is_whole = not (options.only or options.skip or options.without or options.transcripts)
    with open_http(options.url, options.api_key, timeout=60) as http:
        try:
            http.get("/healthz")
        except httpx.HTTPError as error:
            raise UsageError(f"No answer came from {options.url}: {error}") from None
        ids, contract, checks, strangers = _what_to_check(options, http)
        choice = Choice(
            offers, options.without, options.skip, options.api_key, profile, ids, is_whole
        )
        verdicts = [*run_checks(http, _chosen(checks, options.only), choice, contract, bodies)]
    if not verdicts:
        raise UsageError(f"--only matches no check of the profile {profile}.")
    if any(verdict.failure for verdict in verdicts):
        # The failures explain why some routes were not reached.
        verdicts = [one for one in verdicts if one.skipped != NO_CHECK]
    if options.junit:
        options.junit.write_bytes(junit_xml(verdicts))
    opening = () if options.transcripts else standing(verdicts, profile, is_whole)
    for line in (*opening, *details(verdicts)):
        say(line)
    if bodies.folder:
        say(f"The long bodies that those commands send are in {bodies.folder}")
    if options.without:
        say(f"Not checked: {', '.join(sorted(set(options.without)))}")
    if strangers:
        say(f"Not checked: {', '.join(strangers)}. Install such a game here, or give --contract.")
    say(totals(verdicts))
    return 1 if any(verdict.failure for verdict in verdicts) else 0


def _what_to_check(
    options: Namespace, http: httpx.Client
) -> tuple[list[str] | None, Contract, list[Check], list[str]]:
    """The ids of the games, their contract, the checks, and the server's games that are unknown."""
    has_key, strangers = bool(options.api_key), []
    own = transcripts_in(options.transcripts) if options.transcripts else None
    if options.contract:
        if options.game:
            raise UsageError("The files of --contract name their game, so leave out --game.")
        kit, checks = checks_in(options.contract, has_key)
        return [kit.game], Contract(openapi_in(options.contract)), own or checks, []
    if not (games := options.game):
        listed = _games_on(http)
        games = [game for game in installed_games() if game.id in listed]
        strangers = [one for one in listed if one not in {game.id for game in games}]
        # A port that lacks a built-in game is told so.
        if all(game.is_built_in for game in games) and (games or not strangers):
            games = GAMES
    if not (games or own):
        raise UsageError(
            f"{', '.join(strangers)} is not installed here. Install it, or give --contract."
        )
    ids = None if own and not options.game else [game.id for game in games]
    checks = own or [one for game in games for one in checks_of(game, has_key, options.seed)]
    return ids, _contract(games), checks, [] if own else strangers


def _games_on(http: httpx.Client) -> list[str]:
    with suppress(httpx.HTTPError, LookupError, TypeError, ValueError):
        return [str(game["id"]) for game in http.get("/v1/games").json()["games"]]
    return []


def _contract(games: Sequence[AnyGame]) -> Contract:
    """Another package's game is held to the contract that our own server would publish for it."""
    if all(game.is_built_in for game in games):
        return Contract()
    from flipgames.server.app import app_for  # It is slow to import.

    return Contract(app_for(games, Settings()).openapi())


def _chosen(checks: list[Check], globs: Sequence[str]) -> list[Check]:
    chosen = [one for one in checks if any(fnmatch(one.name, glob) for glob in globs or "*")]
    if not chosen:
        raise UsageError(f"--only matches no check. Their names are like {checks[0].name}.")
    return chosen
