"""The floor for any FastAPI server: validate a small body, and answer about 600 bytes."""

import sys

import uvicorn
from fastapi import FastAPI, WebSocket
from pydantic import BaseModel

app = FastAPI()
_FRAME = '{"board":"' + "." * 1300 + '","total":0}'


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


@app.websocket("/ws")
async def answer_frames(socket: WebSocket) -> None:
    """The floor for a WebSocket: read nothing, and answer nearly as many bytes as a move does."""
    await socket.accept()
    while (await socket.receive())["type"] == "websocket.receive":
        await socket.send_text(_FRAME)


# The same uvicorn options as flipgames has, so that none of them counts in its favour.
uvicorn.run(
    app, port=int(sys.argv[1]), log_level="warning", proxy_headers=False, server_header=False
)
