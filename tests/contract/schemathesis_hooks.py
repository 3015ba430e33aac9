"""Loaded by schemathesis, beside its default checks. These hooks excuse no answer."""

import re
import threading
from itertools import count
from uuid import uuid4

import httpx
import schemathesis

from flipgames.server.routing.keys import ANY_KEY, UUID_KEY

RULE_CODES = ("invalid_level", "no_such_level", "invalid_save")
http, calls = httpx.Client(timeout=60), count()


@schemathesis.hook
def before_call(context, case, kwargs):
    _give_a_fresh_key(case)
    game = re.match(r"(/v1/games/[\w-]+)/(sessions|shared|scorecards|contests)/\{", case.path)
    if not game:
        return
    root = case.operation.schema.get_base_url().rstrip("/") + game[1]
    ids, is_link = case.path_parameters, game[2] == "shared"
    name = re.findall(r"{(\w+)}", case.path)[0]
    # A made-up id finds only the 404, so most requests get a real session.
    is_replaced = (
        case.meta.phase.name.value != "stateful"
        and next(calls) % 4
        and case.meta.generation.mode.is_positive
    )
    # A stream lasts as long as its session, so it follows one of its own, which is soon deleted.
    is_stream = case.path.endswith("/events")
    if is_stream and re.fullmatch(r"[\w-]+", str(ids[name]), re.ASCII):
        is_replaced = is_replaced or http.get(f"{root}/{game[2]}/{ids[name]}").is_success
    if is_replaced and game[2] == "scorecards":
        ids[name] = http.post(f"{root}/scorecards", json={"suite": "quick-v1"}).json()["id"]
    elif is_replaced and (game[2] == "contests" or case.path.endswith("/standing")):
        entry = http.post(f"{root}/contests/today/entries")
        ids[name] = "today" if game[2] == "contests" else entry.json()["id"]
    elif is_replaced:
        body = {"ranked": {}} if case.path.endswith("/record") else {}
        ids[name] = http.post(f"{root}/sessions", json=body).json()["id"]
        session = f"{root}/sessions/{ids[name]}"
        if is_link:
            ids[name] = http.post(f"{session}/share").json()["share_id"]
        if is_stream:
            threading.Timer(0.2, http.delete, [session]).start()


def _give_a_fresh_key(case):
    """Each request has a key of its own, as a client's must. A malformed key stays as it is."""
    creates = "/sessions", "/fork", "/scorecards", "/contests", "/entries"
    rule = UUID_KEY if case.path.endswith(creates) else ANY_KEY
    key = (case.headers or {}).get("Idempotency-Key")
    if isinstance(key, str) and rule.pattern.fullmatch(key):
        case.headers["Idempotency-Key"] = str(uuid4())


@schemathesis.check
def only_the_rules_refuse_what_fits_the_schema(context, response, case):
    if response.status_code == 422 and case.meta.generation.mode.is_positive:
        # A schema cannot say that a time must be in the future.
        is_too_late = response.json()["detail"].startswith("closes_at must be in the future")
        assert is_too_late or response.json()["code"] in RULE_CODES, response.text
