from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from ..runtime.terminal import say
from . import options as o
from . import output

Run = Annotated[str, Argument(help="A run's id, the start of one, or a row's name such as biimp.")]


def compare(
    a: Run,
    b: Run,
    details: Annotated[bool, Option("--details", help="Every part and variant, too.")] = False,
    board: Annotated[str | None, Option(help="The title of the board, where several have both.")] = None,
    out: o.Out = o.OUT,
    as_json: o.Json = False,
) -> None:
    """B's scores less A's, with 95% intervals, on the items that both cover."""
    from ..results import comparison
    from ..results.store import Store

    store = Store(out, create=False)
    pairing = comparison.pair_up(a, b, store.summaries(), board)
    differences = comparison.differences(pairing, store, details or as_json)
    say(pairing.describe())
    if as_json:
        taken = {"board": pairing.board, "a": pairing.side(0), "b": pairing.side(1)}
        output.print_json(taken | {"differences": [asdict(each) for each in differences]})
        return
    rows = [
        [
            *(each.task, each.metric, f"{each.a:.2f}", f"{each.b:.2f}", f"{each.difference:+.2f}"),
            f"{each.low:+.2f} to {each.high:+.2f}" + (" *" if each.low > 0 or each.high < 0 else "  "),
            f"{each.items:,}" if each.paired else "unpaired",
        ]
        for each in differences
    ]
    output.table(["task", "metric", f"A: {a}", f"B: {b}", "B - A", "95% interval", "items"], rows, left=2)
    seeded = all(len(row.seeds) > 1 for row in pairing.rows[0])
    covers = "items and seeds" if seeded else "items; only a row with several seeds shows their noise"
    say(f"* The interval excludes 0. It covers the choice of {covers}.", "dim")
