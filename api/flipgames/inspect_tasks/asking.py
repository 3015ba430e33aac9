"""Asking the model, so that an outage fails a sample and is never scored as the model's play."""

import math
from statistics import fmean

from inspect_ai.model import ChatMessage, ModelName, get_model
from inspect_ai.scorer import NOANSWER, Metric, SampleScore, mean, metric, stderr
from inspect_ai.solver import TaskState
from inspect_ai.util import LimitExceededError

from flipgames.agents import Unavailable
from flipgames.engine.fields import Json
from flipgames.scoring.processes import Reply
from flipgames.scoring.summary import unended_score

CUT_OFF = ("max_tokens", "model_length")
# These run a model in Inspect's own process, and never say why its reply ended.
_WITHOUT_STOP_REASONS = ("hf", "nnterp", "transformer_lens")


async def ask(state: TaskState, messages: list[ChatMessage]) -> Reply:
    model = get_model()
    state.store.set("is_waiting", True)
    try:
        state.output = output = await model.generate(messages)
    except LimitExceededError:  # A limit on tokens or messages is about the model's own play.
        state.store.set("is_waiting", False)
        raise
    # Inspect gives a `finish_reason` of "error" as "unknown".
    reason = output.stop_reason if output.choices else None
    if not reason or (reason == "unknown" and ModelName(model).api not in _WITHOUT_STOP_REASONS):
        raise Unavailable(f"The endpoint did not finish its reply. {output.error or ''}".strip())
    state.store.set("is_waiting", False)
    state.messages.append(output.message)
    is_cut_off = reason in CUT_OFF
    return Reply(output.completion, {"cut_off": is_cut_off}).within_bounds()


def count_reply(state: TaskState, notes: Json | None, was_read: bool) -> None:
    fate = "read" if was_read else "cut_off" if (notes or {}).get("cut_off") else "unreadable"
    state.store.set(fate, state.store.get(fate, 0) + 1)


def replies_of(state: TaskState) -> Json:
    """How many were read, unreadable and cut off. It raises if a reply never came."""
    if state.store.get("is_waiting"):
        raise Unavailable("Time ran out while the endpoint had not replied, so there is no score.")
    return {fate: state.store.get(fate, 0) for fate in ("read", "unreadable", "cut_off")}


def _share(part: str, *whole: str) -> Metric:
    def share(scores: list[SampleScore]) -> float:
        counts = [one.score.metadata or {} for one in scores]
        total = sum(one.get(name, 0) for one in counts for name in whole) if whole else len(counts)
        return sum(one.get(part, 0) for one in counts) / total if total else 0.0

    return share


@metric(scores="unreduced")
def solved() -> Metric:
    return _share("solved")


@metric(scores="unreduced")
def unreadable() -> Metric:
    return _share("unreadable", "read", "unreadable", "cut_off")


@metric(scores="unreduced")
def cut_off() -> Metric:
    return _share("cut_off", "read", "unreadable", "cut_off")


@metric(scores="unreduced")
def second_chances() -> Metric:
    return _share("second_chance")


@metric(name="mean", scores="unreduced")
def own_mean() -> Metric:
    """Inspect's would count an episode that did not end as 0, even beside a negative score."""

    def mean_of(scores: list[SampleScore]) -> float:
        values = [None if one.score.value == NOANSWER else one.score.as_float() for one in scores]
        if None in values and unended_score(values) is None:
            return math.nan
        return fmean([value or 0.0 for value in values] or [0.0])

    return mean_of


METRICS = [mean(), stderr(), solved(), unreadable(), cut_off()]
PLAY_METRICS = [*METRICS, second_chances()]
OWN_SCORE_METRICS = [own_mean(), *PLAY_METRICS[1:]]
