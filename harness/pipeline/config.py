"""Typed configs, from a named or a user's TOML file, and the request that a command makes of one."""

import glob
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, TypedDict

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..errors import InputError, unknown
from ..io.files import read_text
from ..runtime.threads import usable_cores
from ..task import Suite

NAMED = Path(str(files("harness.configs") / "starter.toml")).parent
FILE_KEYS = ("concepts", "antonyms")  # parameters that may name a file


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, Sequence) else [value]


def _as_paths(value: Any) -> Any:
    return [str(path) for path in ([value] if isinstance(value, str | Path) else value)]


def _flat(table: Any) -> Any:
    """TOML reads `glove.epochs = 5` as a nested table."""
    if not isinstance(table, Mapping):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = value.items() if isinstance(value, Mapping) else [("", value)]
        flat |= {
            f"{key}.{name}".rstrip("."): str(each) if isinstance(each, Path) else each for name, each in inner
        }
    return flat


Settings = Annotated[dict[str, Any], BeforeValidator(_flat)]
Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], BeforeValidator(_as_list)]


class Row(BaseModel):
    """One line of a leaderboard: a chain of methods, with parameters of its own."""

    model_config = ConfigDict(extra="forbid")
    method: str
    set: Settings = {}
    seeds: Seeds = []  # in place of the config's


def _as_rows(value: Any) -> Any:
    return [{"method": row} if isinstance(row, str) else row for row in _as_list(value)]


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = ""  # what to pass as --config
    suite: Suite = "standard"
    methods: Annotated[list[Row], BeforeValidator(_as_rows)] = []
    tasks: Annotated[list[str], BeforeValidator(_as_list)] = []
    corpus: Annotated[list[str], BeforeValidator(_as_paths)] = []
    vectors: Annotated[str | None, BeforeValidator(lambda value: value and str(value))] = None
    vocabulary: Annotated[str | None, BeforeValidator(lambda value: value and str(value))] = None
    seeds: Seeds = [1]
    threads: int | None = Field(default=None, ge=1, le=1024)
    checkpoint_seconds: float = Field(default=60, ge=0)
    set: Settings = {}
    grid: Annotated[dict[str, list[Any]], BeforeValidator(_flat)] = {}

    # Derived while loading.
    inherited: list[dict[str, Any]] = []  # the `set` tables of the configs that it extends, oldest first
    corpus_named: bool = False


class Options(TypedDict, total=False):
    """The command line's options, as the Python API takes them."""

    config: str | Path | None
    corpus: str | Path | Sequence[str | Path] | None
    vectors: str | Path | None
    set: Mapping[str, Any] | None
    seed: int | str | Sequence[int] | None
    threads: int | None
    vocabulary: str | Path | None
    out: str | Path | None
    scheduler: str | None


def names() -> list[str]:
    return sorted(path.stem for path in NAMED.glob("*.toml"))


def explain(error: ValidationError, known: Sequence[str] = ()) -> str:
    first = error.errors()[0]
    key = str(first["loc"][0]) if first["loc"] else ""
    if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
        return str(unknown("key", key, known))
    return f"{key}={first['input']!r}: {first['msg'].removeprefix('Value error, ')}".removeprefix("=")


def load(name: str | Path, seen: tuple[Path, ...] = ()) -> Config:
    """A named config or a TOML file. What a file leaves out comes from the config that it `extends`."""
    named = str(name) in names()
    path = NAMED / f"{name}.toml" if named else Path(name).expanduser()
    if not path.exists() and not path.suffix:
        raise unknown("config", str(name), names())
    if path.resolve() in seen:
        raise InputError(f"{path}: the configs extend each other in a circle")
    text = read_text(path, limit=1 << 20)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    own_text = table.keys() & {"corpus", "vectors"}
    parent = str(table.pop("extends", "" if named else "standard" if own_text else "starter"))
    try:
        config = Config.model_validate(table)
    except ValidationError as error:
        known = sorted(Config.model_fields.keys() - {"name", "inherited", "corpus_named"} | {"extends"})
        raise InputError(
            f"{path}{line_of(str(error.errors()[0]['loc'][0]), text)}: {explain(error, known)}"
        ) from None
    if not named:
        _anchor(config, path.parent)
    base = Config()
    if parent:
        base = load(parent if parent in names() else path.parent / parent, (*seen, path.resolve()))
    derived = {"name": str(name), "inherited": [*base.inherited, base.set], "set": config.set}
    derived["corpus_named"] = base.corpus_named or (not named and "corpus" in table)  # type: ignore[assignment]
    return base.model_copy(update={key: getattr(config, key) for key in table} | derived)


def line_of(key: str, text: str) -> str:
    lines = (n for n, line in enumerate(text.splitlines(), 1) if line.lstrip(' \t["').startswith(key))
    return next((f", line {number}" for number in lines), "")


def names_a_file(value: Any, folder: Path = Path()) -> bool:
    if not isinstance(value, str) or not value:
        return False
    return (folder / value).exists() or any(glob.iglob(value, root_dir=folder, recursive=True))


def _anchor(config: Config, folder: Path) -> None:
    """Paths in a config file are read from beside it, if they exist there."""

    def beside(value: Any) -> Any:
        return str(folder / value) if names_a_file(value, folder) else value

    config.corpus = [beside(name) for name in config.corpus]
    config.vectors, config.vocabulary = beside(config.vectors), beside(config.vocabulary)
    config.tasks = [
        "".join([*task.partition(":")[:2], beside(task.partition(":")[2])]) for task in config.tasks
    ]
    for table in config.set, *(row.set for row in config.methods):
        table.update({key: beside(value) for key, value in table.items() if key.endswith(FILE_KEYS)})
    config.grid |= {
        key: list(map(beside, each)) for key, each in config.grid.items() if key.endswith(FILE_KEYS)
    }


def resolve(options: Options) -> Config:
    """The config that `options` name or imply, with the options laid over it. `set` is left to the plan."""
    if strange := options.keys() - Options.__annotations__.keys():
        raise unknown("option", min(strange), Options.__annotations__)
    own_input = options.get("corpus") or options.get("vectors")
    config = load(options.get("config") or ("standard" if own_input else "starter"))
    given = {key: options.get(key) for key in ("vectors", "vocabulary", "threads")}
    given |= {"corpus": options.get("corpus") or None, "seeds": options.get("seed")}
    given = {key: value for key, value in given.items() if value is not None}
    try:
        checked = Config.model_validate(given)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    config = config.model_copy(update={key: getattr(checked, key) for key in given})
    config.corpus_named |= "corpus" in given
    config.threads = config.threads or usable_cores()
    if "seeds" in given:
        config.methods = [row.model_copy(update={"seeds": []}) for row in config.methods]
    if not config.seeds:
        raise InputError("no seed is given")
    return config


def settings_of(options: Options) -> dict[str, Any]:
    return _flat(options.get("set") or {})


def names_in(value: str | Sequence[str]) -> list[str]:
    return _as_list(value)
