from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageFilter

from tests.support.samples import WORST, G, P, campaign


@pytest.mark.parametrize(
    ("game", "level", "actions"),
    [
        (P, campaign("gap-flip")[6], ["A h", "B h"]),
        (P, {**WORST, "name": "Café 迷路 <b>"}, []),
        (G, campaign("gravity-flip")[4], ["flip-advance", "flip-advance", "advance"]),
    ],
)
def test_the_png_looks_like_the_svg_in_a_browser(api, page, game, level, actions):
    session = api.new(game, levels=[level])
    api.post(f"{session}/batch", json={"actions": actions})
    page.set_viewport_size({"width": 900, "height": 900})
    page.goto(str(api.base_url.join(f"{session}/board?format=svg")))
    svg = Image.open(BytesIO(page.locator("svg").screenshot())).convert("RGB")

    def differs_from_the_svg():
        png = Image.open(BytesIO(api.get(f"{session}/board.png").content))
        assert png.size in (svg.size, (2 * svg.width, 2 * svg.height))
        # The fonts differ, so the heading is left out and the letters are blurred away.
        board = (0, 40, *svg.size)
        pair = [
            one.resize(svg.size).crop(board).filter(ImageFilter.BoxBlur(4)) for one in (png, svg)
        ]
        return max(high for _, high in ImageChops.difference(*pair).getextrema())

    assert differs_from_the_svg() < 80
    api.act(session, api.get(session).json()["legal_actions"][-1])
    assert differs_from_the_svg() > 160
