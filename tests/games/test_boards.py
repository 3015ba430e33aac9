from xml.etree import ElementTree

import pytest

from flipgames.drawing.svg import draw_svg
from tests.support.samples import FIXTURES, GAP, GRAVITY, MIRROR, after, campaign, open_run

CORRIDOR = after(
    GRAVITY,
    open_run(GRAVITY, campaign("gravity-flip")[4]),
    "flip-advance",
    "flip-advance",
    "advance",
)
ROOM = after(GAP, open_run(GAP, campaign("gap-flip")[6]), "A h", "B h")


def svg(game, run):
    return draw_svg(game.board_picture(run))


def test_a_corridor_as_text():
    assert GRAVITY.board_text(CORRIDOR).splitlines() == [
        "ceiling  . o # # . . #",
        "floor    o # o @ # # .",
        "Level 1 of 1, column 4 of 7, on the floor, gravity down, score 0.",
    ]


def test_a_room_as_text():
    assert GAP.board_text(ROOM) == (
        "Relay (par 8)\n"
        "now              goal\n"
        ". . . # . . B    . . . # . . .\n"
        "C . . . . . A    . . . . C . B\n"
        ". . . # . . .    . . . # A . .\n"
        "Room 1 of 1: 0 of 3 matched after 2 flips.\n"
    )


@pytest.mark.parametrize(
    ("game", "run"), [(GRAVITY, CORRIDOR), (GAP, ROOM)], ids=["gravity", "gap"]
)
def test_the_pictures_in_the_docs_are_what_the_server_draws(game, run):
    assert (
        svg(game, run) == (FIXTURES.parents[1] / "docs" / "images" / f"{game.id}.svg").read_text()
    )


def test_a_level_without_a_name_is_headed_by_its_number():
    assert GAP.board_text(open_run(GAP, MIRROR)).startswith("Room 1\n")
    assert ">Level 1, score 0<" in svg(GRAVITY, open_run(GRAVITY, {"obstacles": ["floor"]}))


@pytest.mark.parametrize(
    ("game", "level"), [(GRAVITY, {"obstacles": ["floor"]}), (GAP, MIRROR)], ids=["gravity", "gap"]
)
def test_a_name_stays_text_in_a_picture_that_is_wide_enough_for_it(game, level):
    name = "</text><script>alert(1)</script> & ]]> and a good many more words"
    picture = ElementTree.fromstring(svg(game, open_run(game, {**level, "name": name})))
    assert name in "".join(picture.itertext())
    assert not [node for node in picture.iter() if node.tag.endswith("script")]
    assert int(picture.get("width")) > 9 * len(name)


def test_a_picture_is_wide_enough_for_a_name_in_wide_letters():
    wide, narrow = (svg(GAP, open_run(GAP, {**MIRROR, "name": n})) for n in ("迷" * 40, "W" * 80))
    assert wide.splitlines()[0] == narrow.splitlines()[0]
