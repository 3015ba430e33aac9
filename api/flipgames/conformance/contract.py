"""Holding one answer to an OpenAPI document."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import httpx
from jsonschema_rs import Draft202012Validator

from flipgames.contract.problems import MEDIA_TYPE
from flipgames.engine.fields import Json
from flipgames.files.shipped import shipped

_MAX_MESSAGE = 200


class Contract:
    def __init__(self, document: Json | None = None) -> None:
        """With no document, it is the one that ships, which has the built-in games."""
        self._document = document or json.loads((shipped("schemas") / "openapi.json").read_bytes())
        self._validator = cache(self._make_validator)

    def _make_validator(self, name: str) -> Draft202012Validator:
        components = {"schemas": self._document["components"]["schemas"]}
        return Draft202012Validator(
            {"$ref": f"#/components/schemas/{name}", "components": components}
        )

    def schema_faults(self, name: str, value: Any) -> Iterator[str]:
        for error in self._validator(name).iter_errors(value):
            place = "".join(f"/{part}" for part in error.instance_path)
            cause = error.message[-_MAX_MESSAGE:]
            yield f"/json{place}: does not fit the schema {name}: ...{cause}"

    def has_game(self, game_id: str) -> bool:
        return f"/v1/games/{game_id}" in self._document["paths"]

    def routes(self, game_id: str) -> Iterator[tuple[str, str]]:
        """The method and the path of each of the game's operations, and of the server's own."""
        for path, operations in self._document["paths"].items():
            if not path.startswith("/v1/games/") or path.split("/")[3] == game_id:
                yield from ((method.upper(), path) for method in operations)

    def template_of(self, method: str, path: str) -> str | None:
        """The path as the contract has it, or None if it declares no such operation."""
        path = path.partition("?")[0].rstrip("/")
        for template, operations in self._document["paths"].items():
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path):
                return template if method.lower() in operations else None
        return None

    def faults(self, method: str, path: str, answer: httpx.Response) -> Iterator[str]:
        """How the answer's status, headers and body differ from what its operation declares."""
        template = self.template_of(method, path)
        if template is None:
            if answer.is_error and method != "HEAD":
                yield from self._body_faults(answer, {MEDIA_TYPE: {"schema": {"$ref": "Problem"}}})
            return
        operation = self._document["paths"][template][method.lower()]
        declared = operation["responses"].get(str(answer.status_code))
        if declared is None:
            name = operation["operationId"]
            yield f"/status: {answer.status_code} is not one that {name} declares"
            return
        for name, header in declared.get("headers", {}).items():
            if header["required"] and name not in answer.headers:
                yield f"/headers/{name.lower()}: is missing"
        if "content" in declared:
            yield from self._body_faults(answer, declared["content"], declared["description"])

    def _body_faults(
        self, answer: httpx.Response, content: Json, codes: str | None = None
    ) -> Iterator[str]:
        media_type = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
        if media_type not in content:
            wanted = " or ".join(content)
            yield f"/headers/content-type: expected {wanted}, got {media_type or 'nothing'}"
        elif media_type.endswith("json"):
            try:
                body = answer.json()
            except ValueError:
                yield "/json: the body is not JSON"
                return
            name = content[media_type]["schema"]["$ref"].rpartition("/")[2]
            faults = list(self.schema_faults(name, body))
            yield from faults or (
                _problem_faults(answer.status_code, body, codes) if answer.is_error else ()
            )


def _problem_faults(status: int, problem: Json, codes: str | None) -> Iterator[str]:
    if problem["status"] != status:
        yield f"/json/status: expected {status}, as in the status line"
    if codes and f"`{problem['code']}`" not in codes:
        yield f"/json/code: {json.dumps(problem['code'])} is not one that this answer may have"
    if status == 422 and not problem["errors"]:
        yield "/json/errors: a 422 must say where its faults are"
