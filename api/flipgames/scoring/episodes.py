"""One bot on one level, from the first question to the result."""

import asyncio
import time
from collections.abc import Sequence
from random import Random

from flipgames.agents import Unavailable
from flipgames.engine.game import AnyGame
from flipgames.scoring.dialogue import Dialogue
from flipgames.scoring.judge import Episode, Judge
from flipgames.scoring.plan import Plan
from flipgames.scoring.processes import BotFailed, BotProcess
from flipgames.scoring.unfinished import Unfinished
from flipgames.service import views

BASELINES = ("random", "optimal")


def baselines_of(game: AnyGame) -> Sequence[str]:
    return BASELINES if game.solver else ("random",)


def play_baseline(name: str, judge: Judge, solution: Sequence[str]) -> Episode:
    game, rng = judge.game, Random(judge.puzzle.label)
    while judge.result is None:
        if name == "optimal":
            judge.play(solution[len(judge.actions)])
        elif choices := game.legal_actions(judge.run) or game.guesses:
            judge.play(rng.choice(choices))
        else:
            return judge.episode(name, "error", "No action is listed, and none can be guessed")
    return judge.episode(name, judge.result)


async def play_episode(
    bot: BotProcess, judge: Judge, plan: Plan, kept: Unfinished | None
) -> Episode:
    await bot.start()
    about, earlier = kept.open({"second_chances": 0}) if kept else ({}, [])
    dialogue = Dialogue(judge, plan.retries, earlier, kept.add if kept else lambda _: None)
    # An outage earns a bot no more time, unless running out of time is an outage itself.
    spent = 0 if bot.waits_on_endpoint else sum(answer.seconds for answer in earlier)
    trace = None
    try:
        async with asyncio.timeout(plan.timeout and plan.timeout - spent) as whole_episode:
            while judge.result is None:
                await _ask(bot, dialogue, plan.move_timeout)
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
        episode, trace = judge.episode(bot.name, "error", str(failure)), failure.traceback
        if not failure.can_go_on:
            await bot.stop()
    return episode.model_copy(
        update={
            "traceback": trace,
            "second_chances": about.get("second_chances", 0),
            "replies": [[answer.text for answer in move] for move in dialogue.moves],
            "seconds": [[answer.seconds for answer in move] for move in dialogue.moves],
            "notes": [[answer.notes for answer in move] for move in dialogue.moves],
        }
    )


async def _ask(bot: BotProcess, dialogue: Dialogue, seconds: float | None) -> None:
    judge, feedback = dialogue.judge, dialogue.feedback
    prompt = views.prompt(judge.game, judge.run) + (f"\n{feedback}\n" if feedback else "")
    question = {"session": judge.session, "prompt": prompt, "feedback": feedback}
    asked = time.perf_counter()
    async with asyncio.timeout(seconds):
        reply = await bot.ask(question, dialogue.count)
    dialogue.add(reply, time.perf_counter() - asked)
