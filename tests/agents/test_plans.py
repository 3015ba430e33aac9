"""These replies are model-labelled."""

import datetime
import random

import pytest

from flipgames.agents import read_plan, reward

ROOM = {"start": ["A...", "....", "...."], "goal": ["....", "....", "...A"]}
TASK = {"game": "gap-flip", "level": ROOM, "par": 2}
CORRIDOR = {"game": "gravity-flip", "level": {"obstacles": ["ceiling", "floor", "floor"]}, "par": 3}


@pytest.mark.parametrize(
    "reply",
    [
        "Plan: A h, A v",
        "A h, A v",
        "A h\nA v",
        "a h; a v.",
        "A h -> A v",
        "A h → A v",
        '["A h", "A v"]',
        '```json\n{"plan": [\n  "A h",\n  "A v"\n]}\n```',
        "**Plan:** `A h`, `A v`",
        "\\boxed{A h, A v}",
        "<answer>A h, A v</answer>",
        "## Plan\n1. A h\n2. A v",
        "Plan: 1. A h 2. A v",
        "Plan: A h,\nA v",
        "Plan:\n- Flip A horizontally (to the right edge)\n- Flip A vertically\nThat solves it.",
        "Step 1: A h - this flips A horizontally\nStep 2: A v: it lands on the goal",
        "First flip A horizontally, then flip A vertically.",
        "Here is the plan: A h, A v",
        "The final answer is A h, then A v.",
        "Plan: A h, A v. That puts it on its goal.",
        "Plan: A h, A v, finish",
        "Plan: A h, A v\n\nThat is the shortest solution: it takes two moves.",
        "A v alone is not enough, and nor is A h.\n\nPlan: A h, A v",
        "My plan is to try A h and see.\nIt lands at (3, 0).\nPlan: A h, A v",
        "<think>Plan: A v</think>Plan: A h, A v",
        "Plan: A h\nWait, it must go down too.\nPlan: A h, A v",
        "Plan: A h\nThat doesn't reach the goal.\nPlan: A h, A v",
        "Plan 1: A h\nPlan 2: A h, A v\nFinal plan: A h, A v",
        "Plan: A h, A v\nPlan: A h, A v",
        [{"role": "assistant", "content": "Plan: A h, A v"}],
        "Plan: A h, A v\nPlan: A v, A h",
        "Plan A: A h, A v\nPlan B: A v, A h",
        "Final plan: A h, A v\nFinal plan: A v, A h",
        "Plan: A h, A v, or the plan: A v, A h",
        "Plan: A h, A v. Plan: A v, A h",
        "Plan: A h, A v\nOr A v, A h.",
        "Plan: A h, A v\nA v, A h",
        "Plan: A h, A v\nWait, that is wrong.",
        "Option 1:\nA h, A v\nOption 2:\nA v, A h",
        "Legal first actions: A h, A v\nPlan: A v, A h",
        "Plan: A h, A h\nHmm.\nPlan: A h, A v",
        "✅ Plan: A h, A v",
        "Plan: 👉 A h ➡️ A v 🎉",
        "Plan: Ah,Av",
        "Plan: [Ah, Av]",
        "Plan: <A h>, <A v>",
        "Plan: (A h) (A v)",
        "Plan: A h (right), A v (down)",
        "__Plan__: A h, A v",
        "Plan: A h, A v<end_of_turn>",
        "Plan: A h, A v</s>",
        "Plan: A h, A v[EOS]",
        "Plan: A h, A v[|endofturn|]",
        "Plan: A h, A v<\uff5cend▁of▁sentence\uff5c>",
        "\\boxed{Plan: A h, A v}",
        "So $\\boxed{A h \\rightarrow A v}$ is it.",
        "\\[\\boxed{\\text{A h},\\ \\text{A v}}\\]",
        "Plan: A h, A v\nLegal actions: A h\nNumber of moves: 2\nWhy this plan: it is short",
        "Plan: A h, A v. A h moves it right.",
        '{"plan": ["A h", "A v"], "reasoning": "short"}',
        [{"role": "assistant", "content": [{"type": "text", "text": "Plan: A h, A v"}]}],
    ],
)
def test_a_shortest_plan_gives_one(reply):
    assert reward(TASK, reply) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "Plan: A h",
        "Plan: A h, A v\nPlan: none, it cannot be done",
        "A h, A v\nPlan:",
        [{"role": "user", "content": "Plan: A h, A v"}],
        [{"role": "assistant", "content": "No."}, {"role": "tool", "content": "Plan: A h, A v"}],
        [{"role": "assistant", "content": [{"type": "thinking", "text": "Plan: A h, A v"}]}],
        "Plan: A h, A v, A v",
        "Plan: A h, Z q, A v",
        "Plan: A h, A v, Z q",
        "Plan: A h, vertical",
        "1. A h\n2. Jump\n3. A v",
        "Plan: A h, A v or A v, A h",
        "A h, A v\nA v, A h",
        "1. A h\n2. A v\n1. A v\n2. A h",
        "1. A h, A v\n2. A v, A h",
        "Plan: A h, A v?",
        "Plan:\n1. A h\n2. A v\n   - then A v again",
        "Plan:\n1. A h\n2. A v\n   - A v",
        "Plan: A h, A v\nHere is the plan: Z q, A v",
        "Plan: A h, A v\nHere is the plan: play A h three times",
        "Plan: A h, A v\nThe corrected plan: give it up",
        "Don't play A h, A v",
        "Avoid this:\nA h, A v",
        "A wrong plan: A h, A v",
        "<think>Plan: A h, A v",
        "Plan: <action>, <action>",
        "",
        None,
        [],
        [{"content": None}],
        7,
    ],
)
def test_anything_else_gives_nothing(reply):
    assert reward(TASK, reply) == 0


REMARKS = [
    "{mark} {action} (to (1, 0))",
    "{mark} {action} (it moves (from (0, 0)) far)",
    "{mark} {action} -> (1, 0)",
    "{mark} {action}\n   - A goes to (1, 0)",
    "{mark} **{action}**\n\t* {action} takes A to (1, 0)\n\t* Then it rests.",
    "{mark} {action}\n\n   A goes to (1, 0).\n",
]


@pytest.mark.parametrize("label", ["Plan:\n", ""])
@pytest.mark.parametrize(
    ("form", "mark"),
    [
        *((form, mark) for form in REMARKS for mark in ("{}.", "-", "Step {}:")),
        ("{mark} {action}\n- A goes to (1, 0)", "{}."),
    ],
)
def test_a_remark_on_each_step_changes_no_plan_whether_right_or_wrong(label, form, mark):
    for plan in ["A h", "A v"], ["A h"], ["A h", "A v", "A v"], ["A h", "Z q", "A v"]:
        steps = [form.format(mark=mark.format(n), action=one) for n, one in enumerate(plan, 1)]
        reply = label + "\n".join(steps)
        assert reward(TASK, reply) == (plan == ["A h", "A v"]), reply
        assert "Z q" in plan or read_plan("gap-flip", reply) == plan


def test_prose_between_numbered_steps_hides_none_of_them():
    reply = "Plan:\n1. A h\nA goes right.\n2. A v\nA goes down."
    assert read_plan("gap-flip", reply) == ["A h", "A v"]
    assert read_plan("gap-flip", f"{reply}\n3. A v") == ["A h", "A v", "A v"]


def test_every_action_counts_even_one_that_changes_nothing():
    assert reward(TASK, "Plan: A h, undo, A h, A v") == 2 / 4
    assert reward(TASK, "Plan: B h, A h, A v") == 2 / 3


def test_a_corridor():
    assert reward(CORRIDOR, "Plan: advance, flip-advance, advance") == 1
    assert reward(CORRIDOR, "Advance, flip and advance, then advance.") == 1
    assert reward(CORRIDOR, "Plan: flip-advance, advance, flip-advance, advance") == 3 / 4
    assert reward(CORRIDOR, "Plan: advance, advance, advance") == 0


def test_no_reply_raises():
    words = ["Plan:", "A h", "A v", ",", "\n", "1.", "or", "<think>", "{", '"', "\ud800", "\0", "-"]
    rng = random.Random(0)
    replies = [" ".join(rng.choices(words, k=rng.randrange(12))) for _ in range(2000)]
    rewards = {reward(TASK, reply) for reply in [*replies, *(word * 30_000 for word in words)]}
    assert min(rewards) == 0 and max(rewards) == 1


def test_a_plan_is_published_as_a_list():
    assert read_plan("gap-flip", "Plan: a horizontal, A v") == ["A h", "A v"]
    assert read_plan("gap-flip", "Plan: none") is None
    assert read_plan("tests.support.thin_ice:ThinIce", "Plan: east,east->south") == [
        "East",
        "East",
        "South",
    ]


def test_nothing_before_the_label_matters_and_a_plan_may_be_long():
    assert reward(TASK, "Plan: A v, no wait. " * 50_000 + "\nPlan: A h, A v") == 1
    assert reward(TASK, "Plan: " + "A h, " * 9_999 + "A v") == 2 / 10_000


def test_a_levels_name_may_have_become_a_date():
    level = ROOM | {"name": datetime.date(2026, 1, 1)}
    assert reward(TASK | {"level": level}, "Plan: A h, A v") == 1
