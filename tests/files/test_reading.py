import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipgames.errors.fatal import FileError
from flipgames.files.reading import campaign_files, read_levels, read_save
from flipgames.games import GAMES
from tests.support.samples import GAP, MIRROR, campaign, save_of
from tests.support.strategies import damaged

AS_SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "stray spaces": lambda text: re.sub(r'"([^"]*)"', r'"  \1 "', text).encode(),
}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
@pytest.mark.parametrize("change", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, game, change):
    levels = [{**level, "name": f"门 {n}"} for n, level in enumerate(campaign(game.id))]
    expected, path = [game.models.level(**level) for level in levels], tmp_path / "file.json"
    path.write_bytes(change(json.dumps({"levels": levels}, indent=2, ensure_ascii=False)))
    assert read_levels(path, GAMES) == (game, expected)
    save = save_of(game.id, levels, [game.actions[0]])
    path.write_bytes(change(json.dumps(save, indent=2, ensure_ascii=False)))
    read = read_save(path, game)
    assert (read.levels, game.read_action(read.actions[0])) == (expected, game.actions[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            {"levels": [MIRROR, {"start": ["A.", ".x"], "goal": [".A", ".."]}]},
            "level 2, start row 2: Cell 2 is 'X'",
        ),
        (
            {"levels": [{"obstacles": ["floor", "roof"]}]},
            "level 1, obstacle 2: Input should be 'floor' or 'ceiling'",
        ),
        ({"levels": [MIRROR], "Levels": []}, "The field 'levels' appears twice"),
        ({"levels": [MIRROR], "format_version": 2}, "Its format_version is newer"),
        (save_of("gap-flip", [MIRROR], []), "This is a save"),
        ([MIRROR], "Expected a JSON object"),
        (b'{\n"levels": [,]}', "This is not valid JSON: expected value at line 2"),
        ('{"levels": [{"name": "Tür"}]}'.encode("cp1252"), "Byte 24 is not valid Unicode"),
        (b"", "This is not valid JSON"),
    ],
)
def test_a_fault_names_the_file_the_place_and_the_cause(tmp_path, content, message):
    path = tmp_path / "mine.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(FileError) as caught:
        read_levels(path, GAMES)
    assert str(caught.value).startswith(f"{path}: {message}")


def test_a_levels_folder_must_say_what_it_means(tmp_path):
    with pytest.raises(FileError, match="not a folder"):
        campaign_files(tmp_path / "missing", GAMES)
    with pytest.raises(FileError, match=r"name one gravity-flip\.json or gap-flip\.json"):
        campaign_files(tmp_path, GAMES)
    (tmp_path / "Gap-Flip.JSON").write_text(json.dumps({"levels": [MIRROR]}))
    assert [*campaign_files(tmp_path, GAMES)] == ["gap-flip"]
    (tmp_path / "gap-flip.json ").write_text("{}")
    with pytest.raises(FileError, match="same game"):
        campaign_files(tmp_path, GAMES)


@given(
    damaged(save_of("gap-flip", [MIRROR], ["A h"])) | damaged({"levels": [MIRROR]}) | st.binary()
)
def test_any_file_is_read_or_refused_in_printable_words(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    for read in lambda: read_levels(path, GAMES)[1], lambda: read_save(path, GAP).levels:
        try:
            assert read()
        except FileError as error:
            assert str(error).replace("\n", "").isprintable()
