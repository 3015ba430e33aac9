"""`flipgames conform`."""

from argparse import Namespace
from pathlib import Path
from textwrap import indent

import httpx

from flipgames.cli.shared import Commands, add_api_key, say, server_url
from flipgames.client.connecting import open_http
from flipgames.conformance.junit import junit_xml
from flipgames.conformance.runner import run_transcripts
from flipgames.errors.fatal import UsageError


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("conform", help="test a server against the contract")
    add = parser.add_argument
    add("url", metavar="URL", type=server_url, help="the server, such as http://127.0.0.1:8000")
    add_api_key(parser)
    add("--no-hints", action="store_true", help="expect the server to have hints turned off")
    add("--skip", metavar="GLOB", action="append", default=[], help="such as '*/campaign'")
    add("--junit", metavar="FILE", type=Path, help="also write JUnit XML")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    offers = {"no hints" if options.no_hints else "hints"}
    if options.api_key:
        offers.add("an API key")
    verdicts = []
    with open_http(options.url, options.api_key, timeout=60) as http:
        try:
            http.get("/healthz")
        except httpx.HTTPError as error:
            raise UsageError(f"No answer came from {options.url}: {error}") from None
        for verdict in run_transcripts(http, offers, options.skip):
            verdicts.append(verdict)
            if verdict.failure:
                say(f"FAIL  {verdict.name}\n{indent(verdict.failure, ' ' * 8)}")
            elif verdict.skipped:
                say(f"skip  {verdict.name}: {verdict.skipped}")
            else:
                say(f"ok    {verdict.name}")
    if options.junit:
        options.junit.write_bytes(junit_xml(verdicts))
    failed = sum(verdict.failure is not None for verdict in verdicts)
    skipped = sum(verdict.skipped is not None for verdict in verdicts)
    say(f"{len(verdicts) - failed - skipped} passed, {failed} failed, {skipped} skipped")
    return 1 if failed else 0
