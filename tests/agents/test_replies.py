"""These replies are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipgames.agents import read_reply
from flipgames.files.installed import game_named
from flipgames.games import GAMES

FLIP = '{"type": "flip", "token": "A", "axis": "horizontal"}'
GAP = {
    "A h": [
        "Action: A h. No, wait, that is blocked.",
        "Action: A h\nB v",
        "Action: A h\n\nThis is the best move: it brings A closer.",
        "Action: A h. That is a safe move: A h blocks nobody.",
        "Action: A h\nA note on the answer:\nit brings A closer",
        "Action: A h (from (0, 0) to (1, 0))",
        "Action: B v\nThis is the best move: A h",
        "A h",
        "a H.",
        "a horizontal",
        "**A horizontal**",
        "`A-h`",
        "Flip token A horizontally.",
        "I'll do a horizontal flip of A.",
        "Horizontally flip token A",
        FLIP,
        f"```json\n{FLIP}\n```",
        f"B v and C h both look slow.\n```json\n{FLIP}\n```",
        f'{{"reasoning": "Action: B v fails", "action": {FLIP}}}',
        '{"Action": "flip A horizontally"}',
        '{"action": "flip", "token": "A", "axis": "h"}',
        f"Action: {FLIP}",
        "<think>Action: B v</think>\nA h",
        "<answer>A h</answer>",
        r"The final answer is $\boxed{\text{A h}}$.",
        "Action:\u00a0A\u00a0h\r\n",
    ],
    "B v": [
        "Action: A h\nAction: B v",
        "A h puts A at (5, 0). B v frees the row. C h does nothing.\nAction: B v",
        "I could try A h or undo.\n\n**Final answer:** B vertical",
        "A h is tempting. Action: B v",
        "### Action\n\nB v",
        "**Action:**\n```\nB v\n```",
        "Action: A h\nHmm, that blocks C.\nAction: B v",
        "Action: A h\nFinal answer: B v",
        "Previous action: A h\nNext move: B v",
        "Action: B v (not A h)",
        "Action: B v, because A h comes later",
        "Action: B v\n\nThis opens the row for A h.",
        "A h moves A too far. B v lines B up.\n\n**B v**",
        "I need a vertical move here.\nAction: B v",
    ],
    "undo": ["Undo.", "Let me undo my last move.", '{"type": "undo"}'],
    "next-room": ["Go to the next room.", "Action: next_room"],
    "finish": ["Finish", "Action: finish"],
    None: [
        "",
        "I give up.",
        # Prose with no label is asked for again, and not weighed.
        "B v is illegal here, so A h.",
        "A h is the best move.",
        "Not A h but B v.",
        "A h or B v",
        "A h, B v",
        "A h\nB v",
        "1. A h\n2. B v",
        "Options:\n- A h is slow\n- B v",
        "Legal actions: A h, A v, B h",
        "Flip A horizontally, then flip B vertically.",
        "Flip A horizontally or vertically.",
        "I'll flip A horizontally, or maybe B vertically.",
        "Action: A h or B v",
        "Action: A h or v",
        "Action: A h\nThis is the best move: B v brings B closer.",
        "Action: A h\nHere is a better move: flip the red one.",
        "Action: A h\nSo that is the answer: none of them.",
        "Action: A h\nAction: let me think again",
        "Action: A h, then B v",
        "Action: <one of the legal actions>",
        "A h looks fine.\nAction: none",
        "The answer is not A h.",
        "Bad move: A h",
        "Don't flip A horizontally.",
        "Do not, on any account, flip A horizontally.",
        "I won't play A h.",
        "A h would be a mistake.",
        "A h leads to a dead end.",
        "A h: blocked",
        "Moves to avoid:\nA h",
        "I could play A h.",
        "I already played A h.",
        "Should I flip A horizontally?",
        "If I flip A horizontally, it lands on B's goal.",
        "I'll play A h. Actually, let me think.",
        "A horizontal flip is needed.",
        "Make a vertical flip.",
        "Flip A.",
        "I cannot finish.",
        "<think>I'll play A h.",
        f"{FLIP}\n{FLIP.replace('A', 'B')}",
        f"This would be wrong:\n{FLIP}",
        '{"type": "flip", "token": "A"}',
        '{"type": "flip", "token": "red", "axis": "vertical"}',
        '{"action": ["A h", "B v"]}',
    ],
}
GRAVITY = {
    "flip-advance": [
        "I'll flip and advance.",
        "Flip + Advance",
        "FLIP_ADVANCE",
        "Flip gravity, then advance.",
        '{"action": "flip-advance"}',
    ],
    "advance": [
        "Advance.",
        "flip-advance would collide.\nAction: advance",
    ],
    None: [
        "Flip.",
        "The floor is blocked, so flip-advance.",
        "advance or flip-advance",
        "Advance and flip.",
        "I must flip first. Advance.",
        "Don't advance.",
        "Don't flip and advance.",
        "Advance, which would collide.",
        "Thanks in advance!",
        "If the floor is blocked, flip and advance; otherwise advance.",
    ],
}


@pytest.mark.parametrize(("game", "table"), [("gap-flip", GAP), ("gravity-flip", GRAVITY)])
def test_replies(game, table):
    expected = {reply: action for action, replies in table.items() for reply in replies}
    read = {reply: read_reply(game, reply) for reply in expected}
    assert {reply: action for reply, action in read.items() if action != expected[reply]} == {}


PIECES = [one for table in (GAP, GRAVITY) for replies in table.values() for one in replies]
MIXTURES = st.lists(
    st.sampled_from([*PIECES, "\n", " ", '{"', "}"]) | st.text(max_size=3), max_size=6
)


@given(MIXTURES.map("".join), st.sampled_from(GAMES))
def test_any_text_gives_none_or_an_action_as_a_save_spells_it(text, game):
    action = read_reply(game.id, text)
    assert action is None or game.read_action(action) == action


@given(st.lists(st.sampled_from(PIECES), max_size=4), st.sampled_from(GAMES))
def test_a_final_answer_settles_whatever_came_before(pieces, game):
    reasoning = "\n".join(one for one in pieces if "<think>" not in one)
    assert read_reply(game.id, f"{reasoning}\nFinal answer: {game.actions[1]}") == game.actions[1]


@pytest.mark.parametrize("noise", ["A h ", '{"a":', "<think>", "so the ", " ", "Action: ", "\n"])
def test_a_reply_that_runs_on_and_on_is_still_read(noise):
    assert read_reply("gap-flip", noise * 200_000 + "</think>\nFinal answer: B v") == "B v"


@pytest.mark.parametrize("game", ["gap-flip", "gravity-flip"])
def test_a_prompt_that_is_echoed_is_no_answer(api, game):
    session = api.new(f"/v1/games/{game_named(game).id}")
    assert read_reply(game, api.get(f"{session}/board?format=prompt").text) is None


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("[THINK]", "[/THINK]"),
        ("<think>", "</think>"),
        ("<Thinking>", "</Thinking>"),
        ("◁think▷", "◁/think▷"),
        ("<seed:think>", "</seed:think>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysis", "assistantfinal"),
    ],
)
@pytest.mark.parametrize("length", [0, 50_000])
def test_reasoning_never_counts_and_is_none_if_it_was_cut_off(opener, closer, length):
    reasoning = f"{opener}Draft:{' so' * length}\nAction: advance\nbut then the"
    assert read_reply("gravity-flip", reasoning) is None
    assert read_reply("gravity-flip", f"{reasoning}{closer}Action: flip-advance") == "flip-advance"


@pytest.mark.parametrize(
    "reply", ["Action\uff1aB v", "\uff22 \uff56\u3002", "B v<|im_end|>", "B v<think>A h</think>"]
)
def test_other_widths_and_special_tokens_make_no_difference(reply):
    assert read_reply("gap-flip", reply) == "B v"
