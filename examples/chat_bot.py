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
# Any other finish_reason, such as "abort" or none, is the endpoint's failure and not the model's.
ANSWERED = "stop", "eos", "tool_calls", "function_call", "content_filter"
CUT_OFF = "length", "max_tokens", "model_length"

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
    choice = answer.choices[0] if getattr(answer, "choices", None) else None
    if not (choice and choice.message and choice.finish_reason in (*ANSWERED, *CUT_OFF)):
        raise Unavailable(f"The endpoint gave no reply: {getattr(answer, 'error', answer)}")
    if answer.usage:
        notes["input_tokens"] = answer.usage.prompt_tokens
        notes["output_tokens"] = answer.usage.completion_tokens
    if choice.finish_reason in CUT_OFF:
        notes["cut_off"] = True
    content: Any = choice.message.content or ""
    if isinstance(content, list):  # Chunks of any other type, such as thinking, are no answer.
        return "".join(chunk["text"] for chunk in content if chunk["type"] == "text")
    return str(content)
