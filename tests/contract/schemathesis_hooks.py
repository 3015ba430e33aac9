"""Loaded by schemathesis, beside its default checks. These hooks excuse no answer."""

import re
import threading
from itertools import count
from uuid import uuid4

import httpx
import schemathesis

from flipgames.server.routing.keys import ANY_KEY, UUID_KEY

RULE_CODES = ("invalid_level", "invalid_save")
http, calls = httpx.Client(), count()


@schemathesis.hook
def before_call(context, case, kwargs):
    _give_a_fresh_key(case)
    if "{session_id}" not in case.path:
        return
    sessions = case.operation.schema.get_base_url().rstrip("/") + case.path.partition("/{")[0]
    ids = case.path_parameters
    # A made-up id finds only the 404, so most requests get a real session.
    if (
        case.meta.phase.name.value != "stateful"
        and next(calls) % 4
        and case.meta.generation.mode.is_positive
    ):
        ids["session_id"] = http.post(sessions).json()["id"]
    # A stream lasts as long as its session, so follow a copy that is soon deleted.
    if case.path.endswith("/events") and re.fullmatch(r"[\w-]{22}", str(ids["session_id"])):
        copy = http.post(f"{sessions}/{ids['session_id']}/fork")
        if copy.status_code == 201:
            ids["session_id"] = copy.json()["id"]
            threading.Timer(0.2, http.delete, [f"{sessions}/{ids['session_id']}"]).start()


def _give_a_fresh_key(case):
    """Each request has a key of its own, as a client's must. A malformed key stays as it is."""
    rule = UUID_KEY if case.path.endswith(("/sessions", "/fork")) else ANY_KEY
    key = (case.headers or {}).get("Idempotency-Key")
    if isinstance(key, str) and rule.pattern.fullmatch(key):
        case.headers["Idempotency-Key"] = str(uuid4())


@schemathesis.check
def only_the_rules_refuse_what_fits_the_schema(context, response, case):
    if response.status_code == 422 and case.meta.generation.mode.is_positive:
        assert response.json()["code"] in RULE_CODES, response.text
