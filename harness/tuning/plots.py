"""The picture of a study."""

from collections.abc import Mapping
from typing import Any

from ..method import Range
from .trials import Study

CHOSEN: dict[str, Any] = {"marker": "*", "s": 220, "color": "C3", "zorder": 3, "label": "chosen"}
TITLES = {
    "interpretability": "interpretability (validation words)",
    "quality": "quality (development sets)",
    "objective": "points on the objective's tuning part",
}


def draw(study: Study, space: Mapping[str, Any]) -> None:
    """Each score against each searched parameter, and two scores against each other."""
    from matplotlib.figure import Figure

    scores = [name for name in TITLES if name in study.baseline.scores]
    last = [] if study.objective else ["front"]
    mosaic = [[*(f"{score} {key}" for key in space), *last] for score in scores]
    figure = Figure(figsize=(4.5 * len(mosaic[0]), 2 + 1.75 * len(mosaic)), layout="constrained")
    axes = figure.subplot_mosaic(mosaic)  # type: ignore[arg-type]
    for key, values in space.items():
        for score in scores:
            _against_parameter(axes[f"{score} {key}"], study, score, key, values)
    if not study.objective:
        _front(axes["front"], study)
    axes[mosaic[0][-1]].legend()
    figure.savefig(study.plot, dpi=110)


def _against_parameter(plot: Any, study: Study, score: str, key: str, values: Any) -> None:
    done = [trial for trial in study.trials if not trial.error]
    plot.scatter([each.params[key] for each in done], [each.scores[score] for each in done], label="trial")
    plot.axhline(study.baseline.scores[score], color="grey", label="baseline")
    if score == "quality":
        plot.axhline(study.baseline.quality - study.budget, color="C3", linestyle="--")
    if study.winner:
        plot.scatter([study.winner.params[key]], [study.winner.scores[score]], **CHOSEN)
    plot.set(xlabel=key, ylabel=TITLES[score])
    if done and isinstance(values, Range) and values.log:
        from matplotlib.ticker import LogLocator

        plot.set_xscale("log")
        plot.minorticks_off()  # their labels run into each other
        plot.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        plot.xaxis.set_major_formatter("{x:g}")


def _front(plot: Any, study: Study) -> None:
    for trials, style, label in (
        ([trial for trial in study.trials if not trial.error], "o", "trial"),
        (study.front, "-", "front"),
        ([study.baseline], "sk", "baseline"),
    ):
        qualities = [trial.quality for trial in trials]
        plot.plot(qualities, [trial.interpretability for trial in trials], style, label=label)
    plot.axvline(study.baseline.quality - study.budget, color="C3", linestyle="--", label="budget")
    if study.winner:
        plot.scatter([study.winner.quality], [study.winner.interpretability], **CHOSEN)
    plot.set(xlabel=TITLES["quality"], ylabel=TITLES["interpretability"])
