"""Gap Flip on ASGI with no framework, which is the limit for any server under uvicorn."""

import sys

import uvicorn
from msgspec.json import decode, encode
from starlette.types import Receive, Scope, Send

from benchmarks.peers.rules import MODELS, SESSIONS, UVICORN, create, play
from flipgames.service import frames


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    session_id, request = scope["path"].split("/")[-2], await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.send", "text": '{"type":"session"}'})
        while text := (await receive()).get("text"):
            frame = MODELS.validate_frame(decode(text))
            reply = frames.result(encode(play(session_id, frame.action)), frame.request_id)
            await send({"type": "websocket.send", "text": reply.decode()})
        return
    body = request.get("body", b"")
    while request.get("more_body"):
        body += (request := await receive()).get("body", b"")
    if scope["path"] == SESSIONS:
        made = create(MODELS.create_request.model_validate_json(body).levels)
        header, answer = (b"location", f"{SESSIONS}/{made}".encode()), b""
    elif body:
        action = MODELS.action_request.model_validate(decode(body)).action
        header, answer = (b"content-type", b"application/json"), encode(play(session_id, action))
    else:
        return  # The client has gone.
    headers = [header, (b"content-length", b"%d" % len(answer))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": answer})


uvicorn.run(app, port=int(sys.argv[1]), log_level="critical", lifespan="off", **UVICORN)
