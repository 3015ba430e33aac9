"""One bot on one level, from the first question to the result."""

import asyncio
from random import Random

from flipgames.agents.replies import action_in
from flipgames.engine.prompts import retry_note
from flipgames.scoring.judge import Episode, EpisodeResult, Judge
from flipgames.scoring.plan import Plan
from flipgames.scoring.processes import BotFailed, BotProcess
from flipgames.service import views

BASELINES = ("random", "optimal")


def play_baseline(name: str, judge: Judge, solution: tuple[str, ...]) -> Episode:
    rng = Random(judge.puzzle.label)
    while judge.result is None:
        choices = judge.game.legal_actions(judge.run) if name == "random" else solution
        if not choices:
            return judge.episode(name, "error", "No way to clear this level was found", [])
        judge.play(rng.choice(choices) if name == "random" else solution[len(judge.actions)])
    return judge.episode(name, judge.result, None, [])


async def play_episode(bot: BotProcess, judge: Judge, plan: Plan) -> Episode:
    await bot.start()
    replies: list[list[str]] = []
    result: EpisodeResult
    try:
        async with asyncio.timeout(plan.timeout) as whole_episode:
            while judge.result is None:
                replies.append([])
                judge.play(await _ask_for_a_move(bot, judge, plan, replies[-1]))
        return judge.episode(bot.name, judge.result, None, replies)
    except TimeoutError:
        result, error = "timeout", f"No reply after {plan.move_timeout or 0:g} seconds"
        if whole_episode.expired():
            error = f"No end after {plan.timeout:g} seconds"
        await bot.stop()
    except BotFailed as failure:
        result, error = "error", str(failure)
        if not failure.can_go_on:
            await bot.stop()
    return judge.episode(bot.name, result, error, replies)


async def _ask_for_a_move(bot: BotProcess, judge: Judge, plan: Plan, said: list[str]) -> str | None:
    """None once the retries have run out. Each reply is added to `said`."""
    game, session, prompt = judge.game, judge.session, views.prompt(judge.game, judge.run)
    question = {"session": session, "prompt": prompt, "feedback": None}
    for _ in range(1 + plan.retries):
        async with asyncio.timeout(plan.move_timeout):
            said.append(await bot.ask(question))
        if action := game.read_action(said[-1]) or action_in(game, said[-1]):
            return action
        feedback = retry_note(reply_was_empty=not said[-1].strip())
        question |= {"prompt": f"{prompt}\n{feedback}\n", "feedback": feedback}
    return None
