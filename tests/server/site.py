"""A site of someone's own, with a sign-in, that has the games in both of the manual's ways."""

import os
import sqlite3
from contextlib import closing
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.security import APIKeyCookie

from flipgames.server import Settings, create_app, create_router

settings = Settings(store=os.environ.get("SITE_STORE", "memory"))


def signed_in(user: Annotated[str, Depends(APIKeyCookie(name="user"))]):
    if user == "banned":
        raise HTTPException(403, "Banned.")


site = FastAPI()
site.include_router(create_router(settings), prefix="/games", dependencies=[Depends(signed_in)])
site.mount("/mounted", create_app(settings))


@site.middleware("http")
async def stamp(request, call_next):
    response = await call_next(request)
    response.headers["X-Process"] = str(os.getpid())
    return response


@site.get("/double")
def double(number: int):
    return 2 * number


@site.get("/count")
def count():
    with closing(sqlite3.connect(settings.store.removeprefix("sqlite:///"))) as db:
        return db.execute("SELECT count(*) FROM sessions").fetchone()[0]
