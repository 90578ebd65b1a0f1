from typer import Context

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
    """Make embeddings, score them, and log them to MLflow. Run it again to resume."""
    from .. import api

    report = api.run(method or None, task or "all", save=save, **o.gathered(context))
    output.finish(report, out, as_json)
