"""What a study looks for: interpretability within a budget of quality, or a score on the user's task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..embedding import Array
from ..pipeline.job import Job
from ..pipeline.selection import ReadyTask
from ..results import points
from ..results.records import Record
from ..task import QUALITY
from .candidates import for_tuning
from .trials import Trial


@dataclass(frozen=True)
class Goal(ABC):
    tasks: list[ReadyTask]  # all that trials are scored on

    names: ClassVar[tuple[str, ...]]  # of a trial's scores

    @property
    @abstractmethod
    def maximised(self) -> tuple[str, ...]:
        """The scores that the sampler is told, the main one first."""

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """As options of `harness tune`."""

    @abstractmethod
    def draws(self, records: Sequence[Record]) -> dict[str, Array]:
        """Of those scores that are defined, from a record a seed."""

    def shortfall(self, trial: Trial, baseline: Trial) -> float:
        """Above 0 for a trial that may not be chosen."""
        return 0

    def as_trial(self, job: Job) -> Job:
        return job


@dataclass(frozen=True)
class TradeOff(Goal):
    budget: float
    pareto: bool

    names = "quality", "interpretability"

    def __str__(self) -> str:
        if self.pareto:
            return "interpretability and quality"
        return f"interpretability, with quality at most {self.budget:g} below the baseline's"

    @property
    def maximised(self) -> tuple[str, ...]:
        return ("interpretability", "quality") if self.pareto else ("interpretability",)

    @property
    def settings(self) -> dict[str, Any]:
        return {"budget": self.budget, "pareto": self.pareto}

    def draws(self, records: Sequence[Record]) -> dict[str, Array]:
        families = _families(records)
        found = {
            "quality": points.mean_of(families, QUALITY),
            "interpretability": families.get("interpretability"),
        }
        return {name: draws for name, draws in found.items() if draws is not None}

    def shortfall(self, trial: Trial, baseline: Trial) -> float:
        return baseline.quality - self.budget - trial.quality

    def as_trial(self, job: Job) -> Job:
        return for_tuning(job)


@dataclass(frozen=True)
class Objective(Goal):
    """The points of one task's tuning part."""

    request: str  # the --task that asks for the whole of it, from any folder

    names = ("objective",)

    def __str__(self) -> str:
        task = self.tasks[0].task
        return f"{' and '.join(task.headline)} on {task.name}. The report will be on other items"

    @property
    def maximised(self) -> tuple[str, ...]:
        return self.names

    @property
    def settings(self) -> dict[str, Any]:
        return {"objective": self.request}

    def draws(self, records: Sequence[Record]) -> dict[str, Array]:
        return dict(zip(self.names, _families(records).values(), strict=False))


def _families(records: Sequence[Record]) -> dict[str, Array]:
    return points.family_points(zip(*(record.results for record in records), strict=True))
