from ..runtime.terminal import say
from . import options as o
from . import output


def rescore(threads: o.Threads = None, out: o.Out = o.OUT, as_json: o.Json = False) -> None:
    """Score the runs of earlier releases under today's rules, from their stored embeddings."""
    from .. import api

    report = api.rescore(out, threads)
    if not (report.records or report.failed):
        say("No run needs rescoring.")
    output.finish(report, out, as_json)
