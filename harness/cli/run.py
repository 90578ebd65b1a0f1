from typer import Context, Exit

from ..runtime.terminal import say
from . import options as o
from . import output


def run(
    context: Context,
    method: o.Methods = None,
    task: o.Tasks = None,
    config: o.Config = None,
    corpus: o.Corpus = None,
    vectors: o.Vectors = None,
    set: o.Set = None,
    seed: o.Seeds = None,
    threads: o.Threads = None,
    vocabulary: o.Vocabulary = None,
    scheduler: o.Scheduler = None,
    out: o.Out = o.OUT,
    save: o.Save = None,
    as_json: o.Json = False,
) -> None:
    """Make embeddings, score them, and log them to MLflow. Run it again to resume."""
    from ..pipeline import runner

    report = runner.run(method, task or "all", save=save, **o.gathered(context))
    if as_json:
        output.print_json(report.to_json())
    else:
        output.scores(report.records)
    output.remarks(report)
    if report.results:
        where = "" if out == o.OUT else f" --out {out}"
        say(f"Leaderboard: {out / 'leaderboard' / 'index.html'}. Runs side by side: harness ui{where}")
    raise Exit(report.exit_status)
