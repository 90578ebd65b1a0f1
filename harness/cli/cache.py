from typing import Annotated

from typer import Option, Typer

from ..runtime.terminal import say
from . import output

app = Typer(help="See or free the cache. Results and embeddings stay in MLflow.", no_args_is_help=True)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f}"


@app.command()
def info() -> None:
    """Show where the cache is, and what it holds."""
    from ..io import cache, upkeep

    held = {kind: upkeep.entries(kind) for kind in upkeep.KINDS} | {"downloads": upkeep.downloaded()}
    held["total"] = [path for paths in held.values() for path in paths]
    print(cache.home())
    rows = [[kind, f"{len(paths):,}", _megabytes(upkeep.size_of(paths))] for kind, paths in held.items()]
    output.table(["kind", "entries", "MB"], rows)


@app.command()
def prune(days: Annotated[float, Option(min=0, help="Keep what was used within so many.")] = 30) -> None:
    """Remove what is damaged or has not been used lately."""
    from ..io import upkeep

    say(f"Freed {_megabytes(upkeep.prune(days))} MB.")


@app.command()
def clear(downloads: Annotated[bool, Option("--downloads", help="The public datasets too.")] = False) -> None:
    """Remove everything that was computed."""
    from ..io import upkeep

    say(f"Freed {_megabytes(upkeep.clear(downloads))} MB.")
