"""What a tuning study found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..embedding import Array
from ..results import points
from ..results.report import Report
from ..stats import intervals
from ..stats.intervals import Estimate
from ..stats.pareto import undominated


@dataclass(frozen=True)
class Trial:
    """Scores are points on the items that tuning sees. They mean nothing if there is an error."""

    label: str
    params: dict[str, Any]
    scores: dict[str, float]  # "quality" and "interpretability", or else "objective"
    error: str = ""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Trial":
        scores = {name: value for name, value in stored.items() if name not in ("label", "params", "error")}
        return cls(stored["label"], stored["params"], scores, stored["error"])

    @property
    def quality(self) -> float:
        return self.scores["quality"]

    @property
    def interpretability(self) -> float:
        return self.scores["interpretability"]

    @property
    def objective(self) -> float:
        return self.scores["objective"]

    def cells(self) -> list[str]:
        return [self.label, *("failed" if self.error else f"{value:.2f}" for value in self.scores.values())]

    def stored(self) -> dict[str, Any]:
        return {"label": self.label, "params": self.params, **self.scores, "error": self.error}

    def to_json(self) -> dict[str, Any]:
        return self.stored() | (dict.fromkeys(self.scores) if self.error else {})


@dataclass(kw_only=True)
class Study:
    baseline: Trial
    defaults: Trial  # the method as it would run without tuning
    trials: list[Trial]
    front: list[Trial] = field(default_factory=list)
    winner: Trial | None  # None if nothing meets the budget
    budget: float = 0
    objective: str | None = None  # the task that was tuned for, in place of interpretability
    plot: Path
    config: Path | None = None  # reproduces the winner
    front_config: Path | None = None
    defaults_config: Path | None = None  # where a trial won for an objective, to report them side by side
    report: Report = field(default_factory=Report)  # of the winner, or of the whole front, on the test items
    lead: Estimate | None = None  # of a winning trial over the defaults, on the objective's test part

    @property
    def kept_defaults(self) -> bool:
        return self.winner is self.defaults

    def add_defaults(self, report: Report) -> None:
        """Put the defaults' runs in the report, after the winner's."""
        usual, tuned = _on_objective(report), _on_objective(self.report)
        if usual is not None and tuned is not None:
            self.lead = intervals.difference(usual, tuned)
        for record in report.records:
            self.report.add(record)
        for failure in report.failed:
            self.report.fail(**failure)
        self.report.spend(report.seconds)

    def to_json(self) -> dict[str, Any]:
        return self.report.to_json() | {
            "objective": self.objective,
            "lead": self.lead and self.lead._asdict(),
            "baseline": self.baseline.to_json(),
            "defaults": self.defaults.to_json(),
            "kept_defaults": self.kept_defaults,
            "trials": [trial.to_json() for trial in self.trials],
            "front": [trial.to_json() for trial in self.front],
            "winner": self.winner and self.winner.to_json(),
            "plot": str(self.plot),
            "config": self.config and str(self.config),
        }


def _on_objective(report: Report) -> Array | None:
    """The draws of its points on the objective's test part, which a study's configs name first."""
    results = [record.results[0] for record in report.records if record.results]
    if not results or not all(result.task.endswith("#test") for result in results):
        return None
    return points.family_points([results]).get(results[0].family)


def front_of(trials: Sequence[Trial]) -> list[Trial]:
    done = [trial for trial in trials if not trial.error]
    return [done[index] for index in undominated([(trial.quality, trial.interpretability) for trial in done])]
