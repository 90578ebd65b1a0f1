"""Where each row of a board stands."""

from dataclasses import dataclass, field

from harness.embedding import Array
from harness.results.boards import Board, Row
from harness.results.points import Pooled
from harness.stats.intervals import Estimate


@dataclass(eq=False)
class Standing:
    """A row's points come from its own results alone. Only its rank and ties depend on other rows."""

    row: Row
    scores: dict[tuple[str, str], Pooled]  # by task id and metric
    draws: dict[str, Array]  # by family
    families: dict[str, Estimate]  # with "overall" and "quality"
    coverage: float
    seed_match: float | None
    missing: list[str]  # ranked tasks that it was not scored on
    unranked: str  # why, or empty
    remedy: str  # the command that would have it ranked, if there is one
    rank: Estimate | None = None
    tied_with: list["Standing"] = field(default_factory=list)
    on_front: bool = False

    def points(self, family: str) -> float | None:
        return self.families[family].value if family in self.families else None


@dataclass
class Ranking:
    board: Board
    standings: list[Standing]  # best first
    families: list[str]
