"""Inspect's `-T` values, which it has read as YAML, as a choice of levels."""

from pathlib import Path
from typing import cast

from flipgames.engine.fields import tidy_word
from flipgames.engine.levels import Suite
from flipgames.files.installed import game_named
from flipgames.scoring.plan import Selection, read_seeds, select


def selection_of(
    game: str,
    suite: str | None,
    seeds: int | str | None,
    difficulty: str | list[str] | None,
    levels: str | None,
    figures: dict[str, int] | None,
) -> Selection:
    names = difficulty if isinstance(difficulty, list) else [difficulty] if difficulty else []
    return select(
        game_named(game),
        cast(Suite, tidy_word(suite)) if suite else None,
        Path(levels) if levels else None,
        None if seeds is None else read_seeds(str(seeds)),
        [str(tidy_word(name)) for name in names],
        figures or {},
    )
