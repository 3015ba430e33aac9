"""A site of someone's own, with a sign-in, that has the games in both of the manual's ways."""

import os
import signal
import sqlite3
from contextlib import asynccontextmanager, closing
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import APIKeyCookie, OAuth2PasswordBearer

from flipgames.server import Settings, create_app, create_router

settings = Settings(store=os.environ.get("SITE_STORE", "memory"))


def signed_in(
    user: Annotated[str | None, Depends(APIKeyCookie(name="user", auto_error=False))],
    token: Annotated[str | None, Depends(OAuth2PasswordBearer("token", auto_error=False))],
):
    if not (user or token):
        raise HTTPException(401, "Sign in first.")
    if user == "banned":
        raise HTTPException(403, "Banned.")


@asynccontextmanager
async def lifespan(app):
    """The site has a signal handler of its own, which passes the signal on to the host's."""

    def say_goodbye(number, frame):
        os.write(1, b"The site says goodbye.\n")
        hosts_handler(number, frame)

    hosts_handler = signal.signal(signal.SIGTERM, say_goodbye)
    yield


site = FastAPI(lifespan=lifespan)
site.include_router(create_router(settings), prefix="/games", dependencies=[Depends(signed_in)])
site.mount("/mounted", create_app(settings))
site.add_middleware(
    CORSMiddleware,
    allow_origin_regex=r"http://127\.0\.0\.1:\d+",
    allow_credentials=True,
    allow_methods=["*"],
    allow_headers=["*"],
)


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
