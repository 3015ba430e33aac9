"""A real reverse proxy, streams included, in which one fault at a time can be planted."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress

import httpx
import uvicorn
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

HOP_BY_HOP = ("connection", "upgrade", "content-length", "transfer-encoding", "date")


class Faithful:
    """A fault overrides one of these."""

    has_websocket = True

    async def answer(self, request, forward):
        return await forward(request)

    def event(self, text):
        return text

    def frame(self, text):
        """None drops it."""
        return text

    def close_code(self, code):
        return code


def passed_on(headers):
    return {name: value for name, value in headers.items() if name not in HOP_BY_HOP}


class Proxy:
    def __init__(self, target):
        self.target, self.fault = target, Faithful()
        self._http = httpx.AsyncClient(timeout=60, trust_env=False)

    async def __call__(self, scope, receive, send):
        if scope["type"] == "websocket":
            await self._relay_socket(WebSocket(scope, receive, send))
            return
        asked = Request(scope, receive)
        url = self.target + asked.url.path + (f"?{asked.url.query}" if asked.url.query else "")
        request = httpx.Request(
            asked.method, url, headers=passed_on(asked.headers), content=await asked.body()
        )
        request.extensions["offered_upgrade"] = "upgrade" in asked.headers
        answer = await self.fault.answer(request, self._forward)
        try:
            head = (answer.status_code, passed_on(answer.headers))
            if answer.is_closed:
                await Response(answer.content, *head)(scope, receive, send)
            else:
                events = (self.fault.event(text) async for text in answer.aiter_text())
                await StreamingResponse(events, *head)(scope, receive, send)
        finally:
            await answer.aclose()

    async def _forward(self, request):
        answer = await self._http.send(request, stream=True)
        if "event-stream" not in answer.headers.get("content-type", ""):
            await answer.aread()
        return answer

    async def _relay_socket(self, client):
        if not self.fault.has_websocket:
            await client.send_denial_response(Response(status_code=404))
            return
        await client.accept()
        async with connect(
            self.target.replace("http", "ws") + client.url.path, proxy=None
        ) as server:

            async def upwards():
                async for text in client.iter_text():
                    await server.send(text)
                await server.close()

            sending = asyncio.create_task(upwards())
            with suppress(WebSocketDisconnect, RuntimeError):
                with suppress(ConnectionClosed):
                    async for text in server:
                        if (text := self.fault.frame(text)) is not None:
                            await client.send_text(text)
                await client.close(self.fault.close_code(server.close_code))
            sending.cancel()


@contextmanager
def faulty_proxy(target):
    proxy = Proxy(target)
    config = uvicorn.Config(
        proxy, http="h11", lifespan="off", log_config=None, timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        proxy.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield proxy
        finally:
            server.should_exit = True
            thread.join()
