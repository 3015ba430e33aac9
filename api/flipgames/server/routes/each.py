"""Answering many items in one request, each of which stands or fails by itself."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from time import perf_counter
from typing import TypeVar

from msgspec import Raw

from flipgames.errors.refusal import Refusal, refusal_for_crash
from flipgames.service import frames

T = TypeVar("T")

log = logging.getLogger("flipgames")

_TURN_SECONDS = 0.002


async def answer_each(items: Sequence[T], answer: Callable[[T], Awaitable[bytes]]) -> list[Raw]:
    """For each item, its answer or its problem."""
    results: list[bytes] = []
    end_of_turn = perf_counter() + _TURN_SECONDS
    for item in items:
        if perf_counter() > end_of_turn:
            await asyncio.sleep(0)  # The memory store never waits, so others get their turn here.
            end_of_turn = perf_counter() + _TURN_SECONDS
        try:
            results.append(await answer(item))
        except Refusal as refusal:
            results.append(frames.problem(refusal))
            if refusal.code == "store_unavailable":
                # The rest are not tried, because each would wait for a timeout of its own.
                results += results[-1:] * (len(items) - len(results))
                break
        except Exception as error:
            log.exception("An item of a request failed")
            results.append(frames.problem(refusal_for_crash(error)))
    return list(map(Raw, results))
