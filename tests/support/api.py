"""An HTTP client that holds every answer to the published contract."""

import json
import re
import time
from functools import cache

import httpx
from jsonschema_rs import Draft202012Validator

from tests.support.samples import ROOT

OPENAPI = json.loads((ROOT / "schemas" / "openapi.json").read_text())
OPERATIONS = [
    (path, method, operation)
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
]
_PATHS = {re.compile(re.sub(r"{\w+}", "[^/]+", path)): path for path in OPENAPI["paths"]}


@cache
def _validator(reference):
    # Closed here, so that a field which the server sends but does not publish fails a test.
    schemas = {
        name: {**schema, "additionalProperties": False} if "properties" in schema else schema
        for name, schema in OPENAPI["components"]["schemas"].items()
    }
    return Draft202012Validator({"$ref": reference, "components": {"schemas": schemas}})


def fits(name, body):
    """Whether the contract, as published, lets a client send this."""
    schema = {"$ref": f"#/components/schemas/{name}", "components": OPENAPI["components"]}
    return Draft202012Validator(schema).is_valid(body)


def check_schema(name, value):
    _validator(f"#/components/schemas/{name}").validate(value)
    return value


def _check(response):
    request = response.request
    path = next((p for pattern, p in _PATHS.items() if pattern.fullmatch(request.url.path)), None)
    operation = OPENAPI["paths"].get(path, {}).get(request.method.lower())
    if operation is None:
        return
    declared = operation["responses"][str(response.status_code)]
    for name, header in declared.get("headers", {}).items():
        assert name in response.headers or not header["required"]
    if re.search("/(sessions|shared|scorecards|contests|steps)", path):
        assert response.headers["cache-control"] == "no-store"
    if response.status_code == 204:
        return
    media_type = response.headers["content-type"].partition(";")[0]
    schema = declared["content"][media_type]["schema"]
    if media_type.endswith("json"):
        _validator(schema["$ref"]).validate(json.loads(response.read()))
    if response.is_error:
        assert f"`{response.json()['code']}`" in declared["description"]


class Api(httpx.Client):
    def __init__(self, url, **options):
        # Loading the authorities' certificates takes longer than most tests, so only TLS does it.
        options.setdefault("verify", str(url).startswith("https:"))
        super().__init__(base_url=url, timeout=60, event_hooks={"response": [_check]}, **options)

    def new(self, game, **body):
        """The path of a new session."""
        response = self.post(f"{game}/sessions", json=body)
        assert response.status_code == 201, response.text
        return response.headers["location"]

    def act(self, session, action, key=None, **fields):
        headers = {"Idempotency-Key": key} if key else {}
        return self.post(f"{session}/actions", json={"action": action, **fields}, headers=headers)

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def refused(response, code):
    """The problem in `response`, which must have this code."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert (problem["code"], problem["status"]) == (code, response.status_code), problem
    assert problem["type"] == f"urn:flipgames:problem:{code}"
    assert len(response.content) < 4000
    return problem


def eventually(condition, seconds=30):
    """Wait for something that another process does. The limit is no measure of speed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
