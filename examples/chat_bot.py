"""A bot for any game that asks a model at any OpenAI-compatible chat endpoint.

pip install openai
export OPENAI_BASE_URL=http://127.0.0.1:11434/v1 OPENAI_MODEL=name OPENAI_API_KEY=key
export OPENAI_SETTINGS='{"temperature": 0}' OPENAI_RETRIES=8  # These two are optional.
flipgames eval gap-flip examples.chat_bot:choose --suite quick-v1 --move-timeout 300 --out run
"""

import json
import os
from typing import Any

import openai

from flipgames.agents import Unavailable

MODEL = os.environ["OPENAI_MODEL"]
SETTINGS = json.loads(os.environ.get("OPENAI_SETTINGS", "{}"))
ABOUT = {"model": MODEL, **SETTINGS}
WAITS_ON_ENDPOINT = True  # So a timeout is an outage, and is not scored.

client = openai.AsyncOpenAI(
    base_url=os.environ["OPENAI_BASE_URL"],
    api_key=os.environ.get("OPENAI_API_KEY") or "none",
    max_retries=int(os.environ.get("OPENAI_RETRIES", "3")),
)


async def choose(session: object, prompt: str, notes: dict[str, object]) -> str:
    """The prompt holds the whole position, so each move is a conversation of its own."""
    try:
        answer = await client.chat.completions.create(
            model=MODEL, messages=[{"role": "user", "content": prompt}], extra_body=SETTINGS
        )
    except (openai.APIError, json.JSONDecodeError) as error:
        # A prompt that is too long for the model is no outage. Inspect draws the same line.
        if getattr(error, "code", "") == "context_length_exceeded" or "input length" in str(error):
            notes["cut_off"] = True
            return ""
        raise Unavailable(f"{error} {error.__cause__ or ''}".strip()) from None
    # Some gateways report a failure with a 200.
    if not getattr(answer, "choices", None) or str(answer.choices[0].finish_reason) == "error":
        raise Unavailable(f"The endpoint gave no reply: {getattr(answer, 'error', answer)}")
    if answer.usage:
        notes["input_tokens"] = answer.usage.prompt_tokens
        notes["output_tokens"] = answer.usage.completion_tokens
    if answer.choices[0].finish_reason == "length":
        notes["cut_off"] = True
    content: Any = answer.choices[0].message.content or ""
    if isinstance(content, list):  # Chunks of any other type, such as thinking, are no answer.
        return "".join(chunk["text"] for chunk in content if chunk["type"] == "text")
    return str(content)
