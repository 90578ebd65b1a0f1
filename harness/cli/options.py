"""The options that `run`, `tune` and `check` share."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Context, Option
from typer.core import TyperCommand

from ..errors import InputError

if TYPE_CHECKING:
    from ..pipeline.config import Options

Methods = Annotated[
    list[str] | None,
    Option(help="Names or FILE.py:Class, comma-separated, or all. Chain with +: glove+binary-ppa."),
]
Tasks = Annotated[
    list[str] | None, Option(help="Families, family/dataset, family:FILE, globs, all (the default) or none.")
]
Config = Annotated[str | None, Option(help="starter, standard, paper, ci, or a TOML file.")]
Corpus = Annotated[
    list[str] | None, Option(help="Text, a table, JSON, XML or a zip; a folder or glob. Repeat for more.")
]
Vectors = Annotated[str | None, Option(help="Vectors to score or transform: a file, or hf:NAME.")]
Set = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A parameter: k=0.2, or glove.epochs=50.")]
Seeds = Annotated[list[str] | None, Option(help="One or more, comma-separated.")]
Threads = Annotated[int | None, Option(help="All cores by default.")]
Vocabulary = Annotated[str | None, Option(help="Score only these words: a file of them, or common.")]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The text's, such as de. It chooses the case rules and the tasks."),
]
Tokens = Annotated[
    str | None,
    Option(help="words (the default), spaces for ready-made tokens, or a regular expression for one."),
]
KeepCase = Annotated[bool | None, Option("--keep-case", help="Do not turn the corpus into lower case.")]
Column = Annotated[str | None, Option(metavar="NAME", help="The corpus's column or key that holds the text.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The corpus's, such as cp1252.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")]
Out = Annotated[str, Option(help="The folder of the MLflow store and the leaderboard.")]
Save = Annotated[
    str | None,
    Option(help="Write the vectors: .bin, .txt, .kv, .csv, a FOLDER/ for model2vec, or .emb to keep all."),
]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
OUT = "harness-out"


class StrictCommand(TyperCommand):
    """Refuses what would be dropped without a word: an empty value, or a second one where one is taken."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, _, order = self.make_parser(ctx).parse_args(args=list(args))
        for option in order:
            value = given.get(str(option.name))
            if value == "" or (isinstance(value, list) and "" in value):
                raise InputError(f"{option.opts[0]} is empty")
            if order.count(option) > 1 and isinstance(value, str):
                raise InputError(
                    f"{option.opts[0]} takes one value, and is given {order.count(option)} times"
                )
        return super().parse_args(ctx, args)


def gathered(context: Context) -> "Options":
    """The options that were given, as the Python API takes them."""
    from ..pipeline.config import Options

    options: dict[str, Any] = {name: context.params.get(name) for name in Options.__annotations__}
    options["set"] = _settings(options["set"] or [])
    return cast(Options, {name: value for name, value in options.items() if value not in (None, (), [], {})})


def _settings(pairs: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--set {pair}: expected KEY=VALUE")
        value = text
        if text.startswith("[") or text == "null":  # for a plug-in's list, or its None
            with suppress(json.JSONDecodeError):
                value = json.loads(text)
        if settings.setdefault(key, value) != value:
            raise InputError(f"--set {key} is given twice, as {settings[key]} and as {text}")
    return settings
