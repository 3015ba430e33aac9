"""The floor for any FastAPI server: validate a small body, and answer about 600 bytes."""

import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Move(BaseModel):
    token: str
    axis: str


class Answer(BaseModel):
    outcome: str
    token: str
    board: str


@app.post("/move")
async def move(body: Move) -> Answer:
    return Answer(outcome="flipped", token=body.token, board="." * 560)


# The same uvicorn options as flipgames has, so that none of them counts in its favour.
uvicorn.run(
    app, port=int(sys.argv[1]), log_level="warning", proxy_headers=False, server_header=False
)
