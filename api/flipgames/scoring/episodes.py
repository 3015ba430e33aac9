"""One bot on one level, from the first question to the result."""

import asyncio
import time
from collections.abc import Sequence
from random import Random

from msgspec.json import encode

from flipgames.agents import Unavailable
from flipgames.agents.replies import action_in
from flipgames.engine.game import AnyGame
from flipgames.engine.prompts import retry_note
from flipgames.scoring.judge import LOSSES, Episode, Judge
from flipgames.scoring.plan import Plan
from flipgames.scoring.processes import BotFailed, BotProcess, Reply
from flipgames.service import views

BASELINES = ("random", "optimal")
_MAX_RECORDED_BYTES = 16 * 1024 * 1024
_ENDING = 1_000


def play_baseline(name: str, judge: Judge, solution: Sequence[str]) -> Episode:
    rng = Random(judge.puzzle.label)
    while judge.result is None:
        choices = judge.game.legal_actions(judge.run) if name == "random" else solution
        if not choices:
            return judge.episode(name, "error", "No way to clear this level was found")
        judge.play(rng.choice(choices) if name == "random" else solution[len(judge.actions)])
    return judge.episode(name, judge.result)


class _Record:
    """What a bot said in one episode. Past a limit, only the end of each reply is kept."""

    def __init__(self) -> None:
        self.fields: dict[str, list[list[object]]] = {"replies": [], "seconds": [], "notes": []}
        self._bytes = 0

    def next_move(self) -> None:
        for moves in self.fields.values():
            moves.append([])

    def add(self, reply: Reply, seconds: float) -> None:
        self._bytes += len(encode(reply))
        if self._bytes > _MAX_RECORDED_BYTES:
            marks = {mark: True for mark in LOSSES if mark in (reply.notes or ())}
            reply = Reply(reply.text[-_ENDING:], {**marks, "shortened": True})
        values = reply.text, round(seconds, 3), reply.notes
        for moves, value in zip(self.fields.values(), values, strict=True):
            moves[-1].append(value)


async def play_episode(bot: BotProcess, judge: Judge, plan: Plan) -> Episode:
    await bot.start()
    record = _Record()
    try:
        async with asyncio.timeout(plan.timeout) as whole_episode:
            while judge.result is None:
                record.next_move()
                judge.play(await _ask_for_a_move(bot, judge, plan, record))
        episode = judge.episode(bot.name, judge.result)
    except TimeoutError:
        error = f"No reply after {plan.move_timeout or 0:g} seconds"
        if whole_episode.expired():
            error = f"No end after {plan.timeout:g} seconds"
        if bot.waits_on_endpoint:
            raise Unavailable(
                f"{error}. If the model needs longer, raise --move-timeout."
            ) from None
        episode = judge.episode(bot.name, "timeout", error)
        await bot.stop()
    except BotFailed as failure:
        episode = judge.episode(bot.name, "error", str(failure))
        if not failure.can_go_on:
            await bot.stop()
    return episode.model_copy(update=record.fields)


async def _ask_for_a_move(bot: BotProcess, judge: Judge, plan: Plan, record: _Record) -> str | None:
    """None once the retries have run out."""
    session, prompt = judge.session, views.prompt(judge.game, judge.run)
    question = {"session": session, "prompt": prompt, "feedback": None}
    for _ in range(1 + plan.retries):
        asked = time.perf_counter()
        async with asyncio.timeout(plan.move_timeout):
            reply = await bot.ask(question)
        record.add(reply, time.perf_counter() - asked)
        action, feedback = read_answer(judge.game, reply)
        if action:
            return action
        question |= {"prompt": f"{prompt}\n{feedback}\n", "feedback": feedback}
    return None


def read_answer(game: AnyGame, reply: Reply) -> tuple[str | None, str]:
    """The action that a reply chooses, and what to tell its bot if there is none."""
    is_lost = any((reply.notes or {}).get(mark) for mark in LOSSES)
    action = None if is_lost else game.read_action(reply.text) or action_in(game, reply.text)
    return action, retry_note(reply_was_empty=not (is_lost or reply.text.strip()))
