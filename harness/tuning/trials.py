"""What a tuning study found, and the picture of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..method import Range
from ..results.report import Report
from ..stats.pareto import undominated


@dataclass(frozen=True)
class Trial:
    """Scores are on the development items. They mean nothing if there is an error."""

    label: str
    params: dict[str, Any] = field(default_factory=dict)
    quality: float = 0
    interpretability: float = 0
    error: str = ""

    def cells(self) -> list[str]:
        if self.error:
            return [self.label, "failed", ""]
        return [self.label, f"{self.quality:.2f}", f"{self.interpretability:.2f}"]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | ({"quality": None, "interpretability": None} if self.error else {})


@dataclass(kw_only=True)
class Study:
    baseline: Trial
    defaults: Trial  # the method as it would run without tuning
    trials: list[Trial]
    front: list[Trial]
    winner: Trial | None  # None if nothing meets the budget
    budget: float
    plot: Path
    config: Path | None = None  # reproduces the winner
    front_config: Path | None = None
    report: Report = field(default_factory=Report)  # of the winner, or of the whole front, on the test items

    @property
    def kept_defaults(self) -> bool:
        return self.winner is self.defaults

    def to_json(self) -> dict[str, Any]:
        return self.report.to_json() | {
            "baseline": self.baseline.to_json(),
            "defaults": self.defaults.to_json(),
            "kept_defaults": self.kept_defaults,
            "trials": [trial.to_json() for trial in self.trials],
            "front": [trial.to_json() for trial in self.front],
            "winner": self.winner and self.winner.to_json(),
            "plot": str(self.plot),
            "config": self.config and str(self.config),
        }


def front_of(trials: Sequence[Trial]) -> list[Trial]:
    done = [trial for trial in trials if not trial.error]
    return [done[index] for index in undominated([(trial.quality, trial.interpretability) for trial in done])]


def draw_trade_off(study: Study, space: Mapping[str, Any]) -> None:
    """Both scores against each searched parameter, and against each other."""
    from matplotlib.figure import Figure

    done = [trial for trial in study.trials if not trial.error]
    figure = Figure(figsize=(4.5 * (len(space) + 1), 5.5), layout="constrained")
    mosaic = [[*(f"{score} {key}" for key in space), "front"] for score in ("interpretability", "quality")]
    axes = figure.subplot_mosaic(mosaic)  # type: ignore[arg-type]
    titles = {
        "interpretability": "interpretability (validation words)",
        "quality": "quality (development sets)",
    }
    floor = study.baseline.quality - study.budget
    chosen: dict[str, Any] = {"marker": "*", "s": 220, "color": "C3", "zorder": 3}
    for key, values in space.items():
        for score, title in titles.items():
            plot = axes[f"{score} {key}"]
            plot.scatter([trial.params[key] for trial in done], [getattr(trial, score) for trial in done])
            plot.axhline(getattr(study.baseline, score), color="grey")
            if score == "quality":
                plot.axhline(floor, color="C3", linestyle="--")
            if study.winner:
                plot.scatter([study.winner.params[key]], [getattr(study.winner, score)], **chosen)
            plot.set(xlabel=key, ylabel=title)
            if done and isinstance(values, Range) and values.log:
                plot.set_xscale("log")
    plot = axes["front"]
    for trials, style, label in (
        (done, "o", "trial"),
        (study.front, "-", "front"),
        ([study.baseline], "sk", "baseline"),
    ):
        plot.plot(
            [trial.quality for trial in trials],
            [trial.interpretability for trial in trials],
            style,
            label=label,
        )
    plot.axvline(floor, color="C3", linestyle="--", label="budget")
    if study.winner:
        plot.scatter([study.winner.quality], [study.winner.interpretability], label="chosen", **chosen)
    plot.set(xlabel=titles["quality"], ylabel=titles["interpretability"])
    plot.legend()
    figure.savefig(study.plot, dpi=110)
