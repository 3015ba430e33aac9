"""Turning a request's body into its model. A worker does that for a large one."""

import json
import pickle
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from flipgames.contract.reading import MAX_BODY_BYTES, parse, refusal_of
from flipgames.contract.requests import MAX_ITEMS
from flipgames.engine.fields import Input
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.receipts import FINGERPRINT_BYTES

ModelT = TypeVar("ModelT", bound=BaseModel)

MAX_INLINE_BYTES = 192 * 1024
"""This holds any ordinary batch or steps, and takes a few milliseconds."""

_canonical_json = json.JSONEncoder(sort_keys=True).encode


def validate(model: type[ModelT], document: object) -> ModelT:
    try:
        return model.model_validate(document)
    except ValidationError as failure:
        raise refusal_of(document, failure.errors(), model.model_fields) from None


def fingerprint_of(route: str, document: object) -> bytes:
    # Spacing and the order of fields do not make another request. Receipts store this digest, so
    # how it is made is part of the stored format.
    return sha256(_canonical_json([route, document]).encode()).digest()[:FINGERPRINT_BYTES]


async def read_large_body(
    pool: WorkerPool, model: type[Input], data: bytes, route: str
) -> tuple[Input, bytes]:
    """The body as its model, and the request's fingerprint."""
    # A game's request class is in no module, so only an instance of it can be pickled.
    blank = model.model_construct()
    return await pool.run(_read_and_seal, blank, data, route, weight=len(data) / MAX_BODY_BYTES)


def _read_and_seal(blank: Input, data: bytes, route: str) -> tuple[Input, bytes]:
    document = parse(data)
    return _sealed(validate(type(blank), document)), fingerprint_of(route, document)


def _sealed(model: ModelT) -> ModelT:
    changes: dict[str, object] = {}
    for name, value in model:
        if isinstance(value, list) and len(value) > MAX_ITEMS:
            changes[name] = _SealedList(value)
        elif isinstance(value, BaseModel):
            changes[name] = _sealed(value)
    return model.model_copy(update=changes)


class _SealedList(Sequence[Any]):
    """A long list as one piece of bytes, which the server can pass to another worker unopened."""

    def __init__(self, items: list[Any]) -> None:
        self._length = len(items)
        self._pickled = pickle.dumps(items)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        yield from self[:]

    def __getitem__(self, index: Any) -> Any:
        return pickle.loads(self._pickled)[index]
