"""The types of what the client returns and bots receive. They are immutable Pydantic models."""

from flipgames.contract.answers import (
    BatchResult,
    Contest,
    ContestList,
    ContestSummary,
    GameDescription,
    Hint,
    LevelCheck,
    NewContest,
    NewScorecard,
    Outcome,
    OwnStanding,
    PlayerEntries,
    Progress,
    RankedRecord,
    ReplayResult,
    Result,
    Scorecard,
    Session,
    Standing,
)
from flipgames.contract.problems import Problem
from flipgames.games.gap_flip.level import GapFlipLevel
from flipgames.games.gap_flip.models import (
    GapFlipCommand,
    GapFlipFlip,
    GapFlipSession,
    GapFlipState,
)
from flipgames.games.gap_flip.models import LegalAction as GapFlipAction
from flipgames.games.gravity_flip.models import (
    GravityFlipLevel,
    GravityFlipSession,
    GravityFlipState,
)
from flipgames.games.gravity_flip.models import LegalAction as GravityFlipAction

__all__ = [
    "BatchResult",
    "Contest",
    "ContestList",
    "ContestSummary",
    "GameDescription",
    "GapFlipAction",
    "GapFlipCommand",
    "GapFlipFlip",
    "GapFlipLevel",
    "GapFlipSession",
    "GapFlipState",
    "GravityFlipAction",
    "GravityFlipLevel",
    "GravityFlipSession",
    "GravityFlipState",
    "Hint",
    "LevelCheck",
    "NewContest",
    "NewScorecard",
    "Outcome",
    "OwnStanding",
    "PlayerEntries",
    "Problem",
    "Progress",
    "RankedRecord",
    "ReplayResult",
    "Result",
    "Scorecard",
    "Session",
    "Standing",
]
