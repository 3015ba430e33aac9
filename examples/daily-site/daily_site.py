"""A daily word game with accounts, streaks and a weekly table: uvicorn daily_site:site"""

import os
import secrets
from collections import Counter
from datetime import date, timedelta
from html import escape
from itertools import count
from typing import Annotated

from fastapi import Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.middleware.sessions import SessionMiddleware

from flipgames.server import Settings, create_router


def current_user(request: Request) -> str | None:
    return request.session.get("user")


site = FastAPI()
site.add_middleware(SessionMiddleware, secret_key=os.environ["COOKIE_SECRET"])
games = create_router(Settings(game=("words",), store="sqlite:///games.db"), player=current_user)
site.include_router(games, prefix="/games")


@site.post("/sign-in")
async def sign_in(request: Request) -> RedirectResponse:
    request.session.setdefault("user", secrets.token_hex(8))  # Check a password here instead.
    return RedirectResponse("/", 303)


@site.get("/", response_class=HTMLResponse)
async def home(user: Annotated[str | None, Depends(current_user)]) -> str:
    if not user:
        return '<form method="post" action="/sign-in"><button>Sign in</button></form>'
    words = games.client.game("words")
    today = date.fromisoformat((await words.contest("today", limit=1)).id)
    entries = (await words.entries(user, limit=100)).entries
    wins = {entry.contest_id for entry in entries if entry.status == "won"}
    last = today if str(today) in wins else today - timedelta(1)
    streak = next(days for days in count() if str(last - timedelta(days)) not in wins)
    week, names = Counter[str | None](), {}
    for ago in reversed(range(7)):
        cursor: str | None = ""
        while cursor is not None:
            page = await words.contest(str(today - timedelta(ago)), cursor=cursor, limit=100)
            cursor = page.next_cursor
            for one in page.standings:
                week[one.player] += int(one.score)
                names[one.player] = escape(one.name or "Anonymous")
    rows = "".join(f"<li>{names[who]}: {points}</li>" for who, points in week.most_common(10))
    return f'<a href="/games/play/">Play</a><p>Your streak: {streak}</p>This week:<ol>{rows}</ol>'
