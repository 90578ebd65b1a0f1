from typing import Annotated

from typer import Argument, Exit, Typer

from ..errors import Unavailable, unknown
from ..runtime.terminal import say

app = Typer(help="Download the public data ahead of time, or check what is here.", no_args_is_help=True)
Names = Annotated[
    list[str] | None, Argument(help="Tasks, families, text8, wordnet, roget or polar; else all.")
]


def _files(names: list[str] | None) -> list[str]:
    from .. import registry
    from ..io import sources

    groups: dict[str, list[str]] = {
        "all": list(sources.catalogue()),
        "text8": list(sources.names_under("corpora/")),
    }
    for name, folder in {"wordnet": "nltk_data", "roget": "roget", "polar": "polar"}.items():
        groups[name] = list(sources.names_under(f"lexicons/{folder}/"))
    for task in registry.tasks().values():
        for name in task.name, task.family:
            groups.setdefault(name, []).extend(
                str(file) for file in task.inputs() if file in sources.catalogue()
            )
    wanted = [part for name in names or ["all"] for part in name.split(",")]
    if strange := [name for name in wanted if name not in groups]:
        raise unknown("dataset", strange[0], groups)
    return list(dict.fromkeys(file for name in wanted for file in groups[name]))


def _survey(names: list[str] | None, download: bool) -> None:
    from ..io import sources

    files, missing, faults = _files(names), 0, 0
    for file in files:
        try:
            if not (sources.fetch(file) if download else sources.locate(file)):
                missing += 1
                say(f"Not here: {file}", "dim")
        except Unavailable as error:
            faults += 1
            say(str(error), "red")
    say(f"{len(files) - missing - faults} of {len(files)} files are here and pass their checks.")
    raise Exit(int(bool(faults or (missing and names))))


@app.command()
def fetch(names: Names = None) -> None:
    """Download what is missing."""
    _survey(names, download=True)


@app.command()
def verify(names: Names = None) -> None:
    """Check files against their checksums. Exits with 1 if one is wrong, or was named and is missing."""
    _survey(names, download=False)
