"""A job is stopped soon, but never while it imports a module or builds a model."""

import importlib
import pickle
import sys
import time
from functools import partial

import pytest
from pydantic import BaseModel
from pydantic_core import core_schema

from flipgames.service.workers.child import Returned, Stopped
from flipgames.service.workers.worker import Worker

pytestmark = pytest.mark.anyio


def work(cpu_seconds):
    end = time.process_time() + cpu_seconds
    while time.process_time() < end:
        pass


class SlowField:
    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        work(0.4)
        return core_schema.int_schema()


class SlowModel(BaseModel, defer_build=True):
    field: SlowField


def set_up_and_work(kind, cpu_seconds):
    if kind == "module":
        importlib.import_module("slow_module")
    else:
        SlowModel(field=1)
    work(cpu_seconds)


def is_set_up(kind):
    return "slow_module" in sys.modules if kind == "module" else SlowModel.__pydantic_complete__


@pytest.fixture
async def run(tmp_path, monkeypatch):
    """Run a function in a worker, with half the processor time that setting up takes."""
    (tmp_path / "slow_module.py").write_text(f"from {__name__} import work\nwork(0.4)\n")
    monkeypatch.syspath_prepend(tmp_path)
    worker = Worker()
    yield lambda *call: worker.run(pickle.dumps(partial(*call)), 0.2)
    await worker.close()


async def test_a_job_in_plain_python_cannot_outlast_its_time(run):
    for _ in range(5):
        assert isinstance(await run(work, 0.4), Stopped)


@pytest.mark.parametrize("kind", ["module", "model"])
async def test_a_job_is_stopped_only_after_it_has_set_up(run, kind):
    assert isinstance(await run(set_up_and_work, kind, 60), Stopped)
    assert await run(is_set_up, kind) == Returned(True)


@pytest.mark.parametrize("kind", ["module", "model"])
async def test_setting_up_does_not_use_up_a_jobs_time(run, kind):
    assert await run(set_up_and_work, kind, 0.08) == Returned(None)
