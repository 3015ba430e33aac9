from typing import get_args

from flipgames.errors.codes import STATUSES, ProblemCode


def test_every_code_has_a_status():
    assert tuple(STATUSES) == get_args(ProblemCode)
