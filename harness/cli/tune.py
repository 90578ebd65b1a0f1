from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Exit, Option

from ..io.escaping import as_command
from ..runtime.terminal import say
from . import options as o
from . import output

if TYPE_CHECKING:
    from ..tuning.trials import Study


def tune(
    context: Context,
    method: Annotated[str, Option(help="One method or chain.")],
    objective: Annotated[
        str | None,
        Option(
            metavar="TASK",
            help="A dataset or family:FILE to tune for, on a part of its items. The rest is reported. "
            "Without it, the goal is interpretability.",
        ),
    ] = None,
    trials: Annotated[int, Option(help="How many the study should have in all.")] = 12,
    budget: Annotated[
        float | None, Option(help="The points of quality that interpretability may cost: 1 by default.")
    ] = None,
    pareto: Annotated[
        bool, Option("--pareto", help="Search the whole front, and test every point on it.")
    ] = False,
    task: Annotated[
        list[str] | None,
        Option(help="What the winner is scored on, as in run. It does not steer the search."),
    ] = None,
    config: o.Config = None,
    corpus: o.Corpus = None,
    vectors: o.Vectors = None,
    set: o.Set = None,
    seed: o.Seeds = None,
    threads: o.Threads = None,
    vocabulary: o.Vocabulary = None,
    language: o.Language = None,
    tokens: o.Tokens = None,
    keep_case: o.KeepCase = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
    scheduler: o.Scheduler = None,
    out: o.Out = o.OUT,
    save: o.Save = None,
    as_json: o.Json = False,
) -> None:
    """Find the best setting for your task, or the most interpretable one. Run it again to go on."""
    from .. import api

    goal: dict[str, Any] = {"objective": objective, "budget": budget, "pareto": pareto}
    study = api.tune(method, trials, task or None, save=save, **goal, **o.gathered(context))
    if as_json:
        output.print_json(study.to_json())
    else:
        _trials(study)
        output.scores(study.report.records)
    output.remarks(study.report)
    _verdict(study)
    raise Exit(study.report.exit_status)


def _trials(study: "Study") -> None:
    rows = []
    in_order = sorted(study.trials, key=lambda trial: list(trial.params.values()))
    for trial in [study.baseline, study.defaults, *in_order]:
        marks = {
            "baseline": trial is study.baseline,
            "defaults": trial is study.defaults,
            "chosen": trial is study.winner,
            "front": trial in study.front,
        }
        rows.append([*trial.cells(), ", ".join(name for name in marks if marks[name])])
    title = "On the objective's tuning part" if study.objective else "On the development items"
    output.table(["setting", *study.baseline.scores, ""], rows, title=title)


def _verdict(study: "Study") -> None:
    if study.kept_defaults:
        say("No trial beat the defaults by more than the noise, so they are kept.")
    if lead := study.lead:
        points = f"{lead.value:+.1f} points (95% interval {lead.low:+.1f} to {lead.high:+.1f})"
        say(f"On the items that tuning did not see, the choice differs from the defaults by {points}.")
    if study.winner:
        command = as_command(["harness", "run", "--config", str(study.config)])
        say(f"Chosen: {study.winner.label}. Reproduce it with: {command}")
    elif not study.objective:
        within = f"within {study.budget:g} of the baseline's"
        say(f"No trial kept its quality {within}. Raise --trials or --budget.", "yellow")
    say(f"The trials in a picture: {study.plot}")
