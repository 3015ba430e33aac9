"""Checking that recorded results follow from recorded actions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from flipgames.engine.game import Level
from flipgames.engine.stated import stated_par
from flipgames.errors.refusal import Refusal
from flipgames.scoring.judge import Episode, Judge, progress_of
from flipgames.scoring.plan import Plan, PlannedLevel

_NOT_REPLAYED = "replies", "seconds", "notes", "traceback", "second_chances"


def faults_of(plan: Plan, episodes: Sequence[Episode], budget: int) -> Iterator[str]:
    by_level: defaultdict[int, list[Episode]] = defaultdict(list)
    for episode in episodes:
        by_level[episode.level].append(episode)
    for puzzle in plan.puzzles():
        if not by_level:
            break
        if played := by_level.pop(puzzle.level, None):
            level, bots = plan.maker(puzzle).level_as_played(), set(plan.bots)
            # In a log of format 2, a level with no par has no score, and so needs no proof.
            if plan.levels and stated_par(level):
                try:
                    plan.maker(puzzle).proven_fields(budget)
                except Refusal as refusal:
                    yield refusal.detail
            for episode in played:
                faults = list(_faults_in(episode, plan, puzzle, level))
                if episode.bot not in bots:
                    faults.append("this bot is not in the run, or has the level twice")
                bots.discard(episode.bot)
                yield from (f"{episode.bot}, level {episode.level}: {fault}" for fault in faults)
    yield from (f"level {level} is not in the run" for level in by_level)


def _faults_in(episode: Episode, plan: Plan, puzzle: PlannedLevel, level: Level) -> Iterator[str]:
    judge = Judge(plan.rules, plan.max_moves, puzzle, level)
    for action in episode.actions:
        if judge.result:
            yield f"it has actions after its end, at move {len(judge.actions)}"
            return
        judge.play(action)
    # That a bot hung or crashed cannot be replayed, but it is the only way to stop early.
    result = judge.result or ("timeout" if episode.result == "timeout" else "error")
    replayed = judge.episode(episode.bot, result, episode.error)
    if episode.progress is not None:
        replayed = replayed.model_copy(
            update={"progress": progress_of(judge.game, judge.start, replayed)}
        )
    if episode.par_proven is None:
        replayed = replayed.model_copy(update={"par_proven": None})
    for name, value in replayed:
        if name not in _NOT_REPLAYED and value != getattr(episode, name):
            yield f"{name} is recorded as {getattr(episode, name)}, but the replay gives {value}"
