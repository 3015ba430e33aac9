"""A site whose cookie `user` is the account, and which turns away the user `expired`."""

from fastapi import FastAPI, HTTPException, Request

from flipgames.server import Settings, create_router


def current_user(request: Request):
    if (user := request.cookies.get("user")) == "expired":
        raise HTTPException(401)
    return user


site = FastAPI()
site.include_router(create_router(Settings(), player=current_user), prefix="/games")
