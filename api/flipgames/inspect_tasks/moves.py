"""Playing move by move in Inspect, with the prompts, the retries and the judge of `eval`."""

import time
from base64 import b64encode

from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import NOANSWER, Score, Scorer, Target, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from flipgames.drawing.pixels import draw_png
from flipgames.engine.levels import make_pack
from flipgames.engine.prompts import write_prompt
from flipgames.files.installed import game_named
from flipgames.inspect_tasks.asking import PLAY_METRICS, ask, count_reply, replies_of
from flipgames.inspect_tasks.retries import has_failed_before, unfinished
from flipgames.scoring.dialogue import Dialogue
from flipgames.scoring.judge import Judge
from flipgames.scoring.plan import LevelMaker, PlannedLevel
from flipgames.service import views


def sample_of(maker: LevelMaker, max_moves: int) -> Sample:
    game, level = maker.game, maker.scored_level()
    start = game.start(make_pack(game, [level]))
    par = game.par(start.pack.levels[0])
    written = level.model_dump(mode="json", exclude_none=True)
    about = {"game": game.id, "level": written, "par": par, "max_moves": max_moves}
    # A retry finds its samples by their ids, so those must not change with the secret seeds.
    label = maker.puzzle.public_label(game)
    return Sample(views.prompt(game, start), id=f"{game.id}-{label}", metadata=about)


def _judge(state: TaskState) -> Judge:
    """The sample's episode so far. It is made from the log alone, so a log can be scored again."""
    game = game_named(state.metadata["game"])
    level = game.models.level.model_validate(state.metadata["level"])
    judge = Judge(game, state.metadata["max_moves"], PlannedLevel(1), level)
    for action in state.store.get("actions", list[str | None]()):
        judge.play(action)
    return judge


@solver
def move_by_move(retries: int, image: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        kept = unfinished(state)
        if not kept.path.exists():
            # If it has failed before, then that was on another machine, which has its answers.
            kept.begin({**state.metadata, "second_chance": has_failed_before()})
        # A retry may have picked other secret seeds, so the level comes from the file too.
        state.metadata, earlier = kept.open(state.metadata)
        dialogue = Dialogue(_judge(state), retries, earlier, kept.add)
        for answer in earlier:
            count_reply(state, answer.notes, was_read=bool(answer.action))
        state.messages.clear()
        try:
            while not dialogue.judge.result:
                await _ask(state, dialogue, image)
        except LimitExceededError:
            kept.remove()
            raise
        finally:
            state.store.set("actions", dialogue.judge.actions)
        kept.remove()
        return state

    return solve


async def _ask(state: TaskState, dialogue: Dialogue, image: bool) -> None:
    # The log keeps every message, but the model sees only the latest, as it does in `eval`.
    question = _question(dialogue.judge, dialogue.feedback, image)
    state.messages.append(question)
    asked = time.perf_counter()
    answer = dialogue.add(await ask(state, [question]), time.perf_counter() - asked)
    count_reply(state, answer.notes, was_read=bool(answer.action))


def _question(judge: Judge, feedback: str | None, image: bool) -> ChatMessageUser:
    game, run, wording = judge.game, judge.run, judge.game.wording
    if image:
        wording = wording._replace(position=lambda _: "The picture shows the position.")
    prompt = write_prompt(wording, game.describe(run).state, game.legal_actions(run))
    text = f"{prompt}\n{feedback}\n" if feedback else prompt
    if not image:
        return ChatMessageUser(content=text)
    # The heading has the par and the level's name, which the prompt keeps from a model.
    png = draw_png(game.board_picture(run)._replace(heading=""))
    picture = ContentImage(image=f"data:image/png;base64,{b64encode(png).decode()}")
    return ChatMessageUser(content=[picture, ContentText(text=text)])


@scorer(metrics=PLAY_METRICS)
def episode_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        judge = _judge(state)
        # An episode is unfinished only if a limit on tokens or messages stopped it.
        episode = judge.episode(str(state.model), judge.result or "timeout")
        return Score(
            value=NOANSWER if episode.score is None else episode.score,
            answer=", ".join(action or "?" for action in episode.actions),
            metadata=episode.model_dump(include={"result", "moves", "par", "par_proven"})
            | {"solved": episode.result == "solved", **replies_of(state)}
            | {"second_chance": state.metadata.get("second_chance", False)},
        )

    return score
