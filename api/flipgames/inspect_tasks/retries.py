"""Where a sample's answers wait for a retry. Inspect itself starts each retry from nothing."""

from inspect_ai._control.eval_state import stable_task_id_for_eval
from inspect_ai.log._samples import sample_active
from inspect_ai.solver import TaskState
from platformdirs import user_state_path

from flipgames.scoring.unfinished import Unfinished


def unfinished(state: TaskState) -> Unfinished:
    """A task keeps its id through every retry, though its log may move to another folder."""
    active = sample_active()
    assert active
    task = stable_task_id_for_eval(active.eval_id)
    return Unfinished(user_state_path("flipgames"), task, state.sample_id, state.epoch)


def has_failed_before() -> bool:
    active = sample_active()
    return bool(active and active.error_retries)
