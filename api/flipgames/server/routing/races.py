"""Work that lasts only as long as its client stays."""

import asyncio
from collections.abc import Awaitable
from typing import NoReturn, TypeVar

from fastapi import Request
from starlette.types import Receive

from flipgames.errors.refusal import Refusal

T = TypeVar("T")


async def first_to_end(*rivals: Awaitable[T]) -> T:
    """The result of whichever ends first. The others are cancelled."""
    tasks: list[asyncio.Future[T]] = [asyncio.ensure_future(rival) for rival in rivals]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        _cancel(tasks)
        await asyncio.gather(*tasks, return_exceptions=True)
        tasks.clear()  # A failed task that stayed here would make a cycle with its traceback.


def _cancel(tasks: list[asyncio.Future[T]]) -> None:
    for task in tasks:
        task.cancel()


async def hang_up(receive: Receive) -> None:
    """Wait until the client of an HTTP request has gone."""
    while (await receive())["type"] != "http.disconnect":
        pass


async def unless_abandoned(request: Request, work: Awaitable[T]) -> T:
    """Await `work`, but cancel it if the client hangs up. It must not write to the store."""

    async def refuse_on_hang_up() -> NoReturn:
        await hang_up(request.receive)
        raise Refusal("server_busy", "The connection closed, so the work was dropped.")

    return await first_to_end(work, refuse_on_hang_up())
