"""A bot for either game that asks a model at any OpenAI-compatible chat endpoint.

export OPENAI_BASE_URL=http://127.0.0.1:11434/v1 OPENAI_MODEL=name OPENAI_API_KEY=key
flipgames eval gap-flip examples.chat_bot:choose --suite quick-v1 --move-timeout 300 --out run
"""

import asyncio
import os

import httpx

MODEL = os.environ["OPENAI_MODEL"]
KEY = os.environ.get("OPENAI_API_KEY")
ATTEMPTS = 6

http = httpx.AsyncClient(
    base_url=os.environ["OPENAI_BASE_URL"],
    headers={"Authorization": f"Bearer {KEY}"} if KEY else {},
    timeout=None,  # --move-timeout is the limit.
)


async def choose(session: object, prompt: str) -> str:
    """The prompt holds the whole position, so each move is a conversation of its own."""
    body = {"model": MODEL, "messages": [{"role": "user", "content": prompt}]}
    for attempt in range(ATTEMPTS):
        answer = await http.post("chat/completions", json=body)
        if answer.status_code != 429 and not answer.is_server_error:
            break
        await asyncio.sleep(2**attempt)
    return answer.raise_for_status().json()["choices"][0]["message"]["content"] or ""
