"""The options that `run`, `tune` and `check` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Context, Option

from ..errors import InputError

if TYPE_CHECKING:
    from ..pipeline.config import Options

Methods = Annotated[
    str | None, Option(help="Names, comma-separated, or all. Chain with +: glove+binary-ppa.")
]
Tasks = Annotated[
    str | None, Option(help="Families, family/dataset, family:FILE, all (the default) or none.")
]
Config = Annotated[str | None, Option(help="starter, standard, paper, ci, or a TOML file.")]
Corpus = Annotated[list[str] | None, Option(help="A text file, folder or glob. Repeat for more.")]
Vectors = Annotated[str | None, Option(help="Vectors to score or transform: a file, or hf:NAME.")]
Set = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A parameter: k=0.2, or glove.epochs=50.")]
Seeds = Annotated[str | None, Option(help="One or more, comma-separated.")]
Threads = Annotated[
    int | None, Option(help="All cores by default. With 1, a seed always gives the same bytes.")
]
Vocabulary = Annotated[str | None, Option(help="Score only these words: a file of them, or common.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")]
Out = Annotated[Path, Option(help="The folder of the MLflow store and the leaderboard.")]
Save = Annotated[Path | None, Option(help="Write the vectors: .bin, .txt, .kv, or .emb to keep everything.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
OUT = Path("harness-out")


def gathered(context: Context) -> "Options":
    """The options that were given, as the Python API takes them."""
    from ..pipeline.config import Options

    options: dict[str, Any] = {name: context.params.get(name) for name in Options.__annotations__}
    for pair in options["set"] or []:
        if "=" not in pair:
            raise InputError(f"--set {pair}: expected KEY=VALUE")
    options["set"] = {
        key.strip(): value.strip() for key, _, value in (p.partition("=") for p in options["set"] or [])
    }
    return cast(Options, {name: value for name, value in options.items() if value not in (None, (), [], {})})
