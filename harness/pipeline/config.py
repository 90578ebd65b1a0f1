"""Typed configs, from a named or a user's TOML file, and the request that a command makes of one."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..corpus.language import ENGLISH
from ..errors import InputError, unknown
from ..io.files import read_text
from ..io.inputs import anchor
from ..runtime.threads import usable_cores
from ..task import Suite
from ..tokens.rule import WORDS
from .settings import Layer, explain

NAMED = Path(str(files("harness.configs") / "starter.toml")).parent
COMMON = "common"  # as --vocabulary: the words that all rows share
TEXT_OPTIONS = "language", "tokens", "keep_case", "column", "encoding"


def names_in(value: Any) -> list[Any]:
    """A list, from one item, a list, or names with commas between them."""
    items = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    names = []
    for item in items:
        if isinstance(item, str):
            names += [part.strip() for part in item.split(",") if part.strip()]
        else:
            names.append(item)
    return names


def _as_texts(value: Any) -> list[str]:
    return [str(value)] if isinstance(value, str | Path) else [str(each) for each in value]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value


def _language_code(value: Any) -> str:
    """`pt-BR` and `de_DE.UTF-8` name a language too."""
    code = re.split(r"[-_]", str(value).strip().lower())[0]
    if not re.fullmatch(r"[a-z]{2}|yue", code):
        raise ValueError("give the two-letter code of ISO 639-1, such as de for German")
    return code


def _flat(table: Any) -> Any:
    """TOML reads `glove.epochs = 5` as a nested table."""
    if not isinstance(table, Mapping):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{name}": _as_text(each) for name, each in value.items()}
        else:
            flat[key] = _as_text(value)
    return flat


Name = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Settings = Annotated[dict[str, Any], BeforeValidator(_flat)]
Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], BeforeValidator(names_in)]


class MethodEntry(BaseModel):
    """A chain of methods with parameters of its own, which becomes a row of the leaderboard."""

    model_config = ConfigDict(extra="forbid")
    method: str
    set: Settings = {}
    seeds: Seeds = []  # in place of the config's
    tuned: bool = False


def _as_entries(value: Any) -> list[Any]:
    return [{"method": entry} if isinstance(entry, str) else entry for entry in names_in(value)]


class ConfigFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    extends: str = ""
    suite: Literal["starter", "standard"] = "standard"
    methods: Annotated[list[MethodEntry], BeforeValidator(_as_entries)] = []
    tasks: Annotated[list[str], BeforeValidator(_as_texts)] = []
    corpus: Annotated[list[Name], BeforeValidator(_as_texts)] = []
    vectors: Name | None = None
    vocabulary: Name | None = None
    language: Annotated[str, BeforeValidator(_language_code)] | None = None
    tokens: Name = WORDS
    keep_case: bool = False
    column: Name | None = None
    encoding: Name | None = None
    seeds: Seeds = [1]
    threads: int | None = Field(default=None, ge=1, le=1024)
    checkpoint_seconds: float = Field(default=60, ge=0)
    set: Settings = {}
    grid: Annotated[dict[str, list[Any]], BeforeValidator(_flat)] = {}


class Config(ConfigFile):
    """A file laid over those that it extends. Users' paths are absolute; a bare name is built in."""

    name: str = ""  # what to pass as --config
    named_base: str = "standard"  # the nearest named config that it extends, or itself
    files: list[Path] = []  # the user's, among it and those that it extends
    layers: list[Layer] = []  # their `set` tables, oldest first
    folders: dict[str, Path | None] = {}  # for each key, the folder of the user's file that gave it
    corpus_named: bool = False

    @property
    def foreign_language(self) -> str:
        return "" if self.language in (None, ENGLISH) else str(self.language)

    @property
    def task_suite(self) -> Suite:
        return self.foreign_language or self.suite

    @property
    def text_options(self) -> dict[str, Any]:
        """Those that say what the input is, where they are not at their defaults."""
        values = {key: getattr(self, key) for key in TEXT_OPTIONS}
        return {key: value for key, value in values.items() if value != ConfigFile.model_fields[key].default}


class Options(TypedDict, total=False):
    """The command line's options, as the Python API takes them."""

    config: str | Path | None
    corpus: str | Path | Sequence[str | Path] | None
    vectors: str | Path | None
    set: Mapping[str, Any] | None
    seed: int | str | Sequence[int] | None
    threads: int | None
    vocabulary: str | Path | None
    language: str | None
    tokens: str | None
    keep_case: bool | None
    column: str | None
    encoding: str | None
    out: str | Path | None
    scheduler: str | None


def names() -> list[str]:
    return sorted(path.stem for path in NAMED.glob("*.toml"))


def load(name: str | Path, has_input: bool = False, seen: tuple[Path, ...] = ()) -> Config:
    """A named config or a TOML file. What a file leaves out comes from the config that it `extends`."""
    is_named = str(name) in names()
    path = NAMED / f"{name}.toml" if is_named else Path(name).expanduser().absolute()
    if not path.is_file() and not path.suffix:
        raise unknown("config", str(name), names())
    if path.resolve() in seen:
        raise InputError(f"{path}: the configs extend each other in a circle")
    file = _read(path)
    given = {key: getattr(file, key) for key in file.model_fields_set}
    has_input = has_input or bool(file.corpus or file.vectors)

    parent = file.extends
    if not parent and not is_named:
        parent = "standard" if has_input else "starter"
    base = Config()
    if parent:
        base = load(parent if parent in names() else path.parent / parent, has_input, (*seen, path.resolve()))

    folder = None if is_named else path.parent
    config = base.model_copy(update=given if is_named else _anchored(given, path.parent))
    config.name = str(name) if is_named else str(path)
    config.layers = [*base.layers, Layer(file.set, folder)]
    config.folders = base.folders | dict.fromkeys(given, folder)
    if is_named:
        config.named_base = str(name)
    else:
        config.files = [*base.files, path]
        config.corpus_named = base.corpus_named or "corpus" in given
    return config


def _read(path: Path) -> ConfigFile:
    text = read_text(path, limit=1 << 20)
    try:
        return ConfigFile.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        line = _line_of(str(error.errors()[0]["loc"][0]), text)
        raise InputError(f"{path}{line}: {explain(error, list(ConfigFile.model_fields))}") from None


def _line_of(key: str, text: str) -> str:
    lines = (n for n, line in enumerate(text.splitlines(), 1) if line.lstrip(' \t["').startswith(key))
    return next((f", line {number}" for number in lines), "")


def _anchored(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    anchored = dict(given)
    if "corpus" in given:
        anchored["corpus"] = [anchor(name, folder) for name in given["corpus"]]
    if given.get("vectors"):
        anchored["vectors"] = anchor(given["vectors"], folder)
    if given.get("vocabulary") not in (None, COMMON):
        anchored["vocabulary"] = anchor(given["vocabulary"], folder)
    return anchored


def checked(given: Mapping[str, Any]) -> ConfigFile:
    try:
        return ConfigFile.model_validate(given)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def resolve(options: Options) -> Config:
    """The config that `options` name or imply, with the options laid over it. `set` is left to the plan."""
    if strange := options.keys() - Options.__annotations__.keys():
        raise unknown("option", min(strange), Options.__annotations__)
    if (corpus := options.get("corpus")) is not None and not isinstance(corpus, str | Path):
        options = options | {"corpus": [_corpus_path(each) for each in corpus]}
    for name, value in options.items():
        if name != "set" and isinstance(value, str | list | tuple) and not value:
            raise InputError(f"--{name} is empty")
    keys = {key: key for key in ("corpus", "vectors", "vocabulary", "threads", *TEXT_OPTIONS)}
    keys["seeds"] = "seed"
    given = {key: value for key, option in keys.items() if (value := options.get(option)) is not None}
    valid = checked(given)
    has_input = bool(valid.corpus or valid.vectors)
    config = load(options.get("config") or ("standard" if has_input else "starter"), has_input)
    config = config.model_copy(update=_anchored({key: getattr(valid, key) for key in given}, Path()))
    config.corpus_named = config.corpus_named or "corpus" in given
    config.threads = config.threads or usable_cores()
    if "seeds" in given:
        config.methods = [entry.model_copy(update={"seeds": []}) for entry in config.methods]
    if not config.seeds:
        raise InputError("no seed is given")
    return config


def _corpus_path(item: Any) -> str:
    if not isinstance(item, str | os.PathLike):
        raise InputError(
            "a run is recorded with its command, so its corpus is paths. For lists of tokens, use "
            "harness.train, and score the result with harness.evaluate"
        )
    return os.fspath(item)


def settings_of(options: Options) -> Layer:
    return Layer(_flat(options.get("set") or {}), Path.cwd())
