"""The games with no server: the same rules on immutable positions, fast enough to search with."""

from collections.abc import Hashable, Mapping
from typing import Any, Unpack

from flipgames.contract.api_models import api_models
from flipgames.engine.dicts import Figures
from flipgames.engine.game import AnyGame, Difficulty, Run, Status
from flipgames.engine.levels import dealt_by_seed, generate_levels, make_pack
from flipgames.engine.needs import solver_of
from flipgames.engine.prompts import write_prompt
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.files.arguments import (
    File,
    LevelsOrFile,
    generate_request,
    levels_in,
    naming_the_cause,
    run_in,
)
from flipgames.files.installed import game_named
from flipgames.files.reading import campaign_of

__all__ = ["Position", "start"]


class Position:
    """One moment of a run. `start` gives the first and `step` the others; nothing else may."""

    __slots__ = ("_game", "_run")

    def __init__(self, game: AnyGame, run: Run) -> None:
        self._game = game
        self._run = run

    @property
    def game(self) -> str:
        """The game's id."""
        return self._game.id

    @property
    def has_own_score(self) -> bool:
        """Whether the game is ranked by its state's `score`, and not by par."""
        return bool(self._game.scorer)

    @property
    def status(self) -> Status:
        return self._run.status

    @property
    def legal_actions(self) -> list[str]:
        """As text, in the order in which a server lists them. A game may list none while it is
        playing.
        """
        return [*self._game.legal_actions(self._run)]

    @property
    def state(self) -> Any:
        """The game's state model, as a session has it. Building it costs several steps."""
        return self._game.models.state.model_validate(self._game.describe(self._run).state)

    @property
    def key(self) -> Hashable:
        """Equal for the same arrangement of the same levels, however it was reached."""
        return self._run.pack.source, self._game.arrangement(self._run)

    @property
    def prompt(self) -> str:
        """All that a language model needs to choose the next action."""
        game, run = self._game, self._run
        return write_prompt(game.wording, game.describe(run).state, game.legal_actions(run))

    def solution(self, budget: int = DEFAULT_BUDGET) -> list[str] | None:
        """A shortest way to clear this level, or None if there is none.

        A search that would visit more than `budget` states raises a TimeoutError.
        """
        found = solver_of(self._game).solve(self._run, budget)
        if found.status == "unknown":
            raise TimeoutError(f"No solution is within {budget:,} states; raise the budget.")
        return [*found.actions] if found.status == "found" else None

    def step(self, action: object) -> tuple["Position", str]:
        """The next position and the outcome. A no-op gives back this very position."""
        game = self._game
        if type(action) is not str:
            action = api_models(game).action_request(action=action).action
        run, outcome = game.reduce(self._run, game.read_action(action))
        return self if run is self._run else Position(game, run), outcome

    def __repr__(self) -> str:
        return f"<Position in {self._game.id}: {self._game.describe(self._run).status_text}>"


def start(
    game_id: str,
    *,
    levels: LevelsOrFile | None = None,
    save: Mapping[str, Any] | File | None = None,
    seed: int | None = None,
    difficulty: Difficulty | None = None,
    **figures: Unpack[Figures],
) -> Position:
    """The start of the campaign, of `levels` or of a `seed`'s level, or the end of a `save`.

    `levels` and `save` may also be the paths of files. `figures` go with a seed. In a game with
    chance the draws follow from the seed too, unless a level has its own `chance_seed`.
    """
    game = game_named(game_id)
    is_generated = any(value is not None for value in (seed, difficulty, *figures.values()))
    if (levels is not None) + (save is not None) + is_generated > 1:
        raise ValueError("Give only one of levels, save, and seed with difficulty.")
    if save is not None:
        return Position(game, run_in(game, save))
    if levels is not None:
        chosen = levels_in(game, levels)
    elif is_generated:
        with naming_the_cause():
            chosen = generate_levels(
                game, generate_request(0 if seed is None else seed, difficulty, figures)
            )
    else:
        chosen = campaign_of(game)
    return Position(game, game.start(make_pack(game, dealt_by_seed(game, chosen, seed))))
