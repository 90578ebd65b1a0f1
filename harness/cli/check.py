from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from ..runtime.terminal import say
from . import options as o
from . import output


def check(
    context: Context,
    baseline: Annotated[Path, Option(help="The JSON file of expected scores.")],
    update: Annotated[bool, Option("--update", help="Record the baseline instead of checking it.")] = False,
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
    as_json: o.Json = False,
) -> None:
    """Rerun a baseline from scratch, and exit with 1 if a score fell by more than seed noise explains."""
    from ..results import gate

    verdict = gate.check(baseline, method or None, task or None, update=update, **o.gathered(context))
    if as_json:
        output.print_json(verdict.to_json())
    elif verdict.findings:
        output.table(gate.HEADERS, [finding.cells() for finding in verdict.findings], left=4)
    output.remarks(verdict.report)
    say(verdict.summary, "green" if verdict.passed else "red")
    raise Exit(0 if verdict.passed else max(verdict.report.exit_status, 1))
