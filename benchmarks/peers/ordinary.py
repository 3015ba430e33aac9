"""Gap Flip on an ordinary FastAPI endpoint, whose `response_model` is applied."""

import sys

import uvicorn
from fastapi import FastAPI, Response

from benchmarks.peers.rules import MODELS, SESSIONS, UVICORN, create, play

app = FastAPI()


@app.post(SESSIONS + "/{session_id}/actions", response_model=MODELS.result)
async def act(session_id: str, body: MODELS.action_request) -> object:  # type: ignore[name-defined]
    return play(session_id, body.action)


@app.post(SESSIONS)
async def create_session(body: MODELS.create_request) -> Response:  # type: ignore[name-defined]
    return Response(headers={"Location": f"{SESSIONS}/{create(body.levels)}"})


uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", **UVICORN)
