"""From layers of settings to the parameters of steps and the options of tasks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from ..errors import InputError, unknown
from ..io.inputs import anchor
from ..method import Method
from ..task import Task

Item = TypeVar("Item", Method, Task)

GENSIM_NAMES = {
    "vector_size": "it is dim",
    "size": "it is dim",
    "alpha": "it is learning_rate",
    "workers": "it is threads",
    "iter": "it is epochs",
    "sg": "the method says it: word2vec is skip-gram, and cbow is the other",
    "min_alpha": "the rate always falls from learning_rate to zero",
    "hs": "training is always by negative sampling, with negative noise words",
    "bucket": "every n-gram is kept apart, so there is no number of buckets to choose",
    "cbow_mean": "cbow always takes the mean",
    "max_vocab_size": "min_count limits the vocabulary",
    "max_final_vocab": "min_count limits the vocabulary",
}


class Layer(NamedTuple):
    values: Mapping[str, Any]
    folder: Path | None = None  # where its paths are read from. A named config has no paths


class Setting(NamedTuple):
    value: Any
    folder: Path | None


def explain(error: ValidationError, known: Sequence[str] = ()) -> str:
    first = error.errors()[0]
    key = str(first["loc"][0]) if first["loc"] else ""
    if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
        return str(unknown("key", key, known))
    if first["type"] == "missing" and len(first["loc"]) == 1:
        return f"{key} is required, but not given"
    problem = first["msg"].removeprefix("Value error, ")
    if not key and isinstance(first["input"], Mapping):  # a check of several fields, which names them itself
        return problem
    return f"{key}={first['input']!r}: {problem}".removeprefix("=")


def unknown_key(key: str, known: Iterable[str], kind: str = "key") -> InputError:
    if key in GENSIM_NAMES:
        return InputError(f"unknown {kind} {key!r}. That is gensim's; here {GENSIM_NAMES[key]}.")
    return unknown(kind, key, (name for name in known if ("." in name) == ("." in key)))


def configure(kind: type[Method], layers: Iterable[Layer]) -> Method:
    """Later layers win, and within a layer STEP.KEY wins over a bare key."""
    settings = _look_up(kind.model_fields, ("", f"{kind.name}."), layers)
    return _make(kind.name, kind.model_validate, lambda step: step.files(), settings)


def configure_task(task: Task, keys: Iterable[str], layers: Iterable[Layer]) -> tuple[Task, dict[str, Any]]:
    """The task with those of its options that are set, and what they were set to, as FAMILY.KEY."""
    settings = _look_up(keys, (f"{task.family}.",), layers)
    if not settings:
        return task, {}
    made = _make(
        task.family, lambda own: task.model_validate(dict(task) | own), lambda t: t.inputs(), settings
    )
    return made, {f"{task.family}.{key}": getattr(made, key) for key in settings}


def _look_up(keys: Iterable[str], prefixes: Sequence[str], layers: Iterable[Layer]) -> dict[str, Setting]:
    keys = list(keys)
    settings: dict[str, Setting] = {}
    for values, folder in layers:
        for prefix in prefixes:
            settings |= {key: Setting(values[prefix + key], folder) for key in keys if prefix + key in values}
    return settings


def _make(
    name: str,
    validate: Callable[[dict[str, Any]], Item],
    files_of: Callable[[Item], Sequence[str | Path]],
    settings: Mapping[str, Setting],
) -> Item:
    """A value becomes an absolute path if there is such a file, and the item would then read it."""
    values = {key: setting.value for key, setting in settings.items()}
    for key, (value, folder) in settings.items():
        if folder and isinstance(value, str) and value and Path(path := anchor(value, folder)).is_absolute():
            with suppress(ValidationError):
                if Path(path).is_file() and Path(path) in files_of(validate(values | {key: path})):
                    values[key] = path
    try:
        return validate(values)
    except ValidationError as error:
        raise InputError(f"{name}: {explain(error)}") from None


def keys_of(kinds: Iterable[type[Method]]) -> set[str]:
    return {prefix + key for kind in kinds for key in kind.model_fields for prefix in ("", f"{kind.name}.")}


def flatten(steps: Sequence[Method]) -> dict[str, Any]:
    """A chain's parameters, as --set would name them: bare unless two steps have the key."""
    keys = [key for step in steps for key in type(step).model_fields]
    return {
        key if keys.count(key) == 1 else f"{step.name}.{key}": value
        for step in steps
        for key, value in step.model_dump(mode="json").items()
    }


def overrides(steps: Sequence[Method], layers: Sequence[Layer]) -> dict[str, Any]:
    """The settings that give these steps when laid over `layers`. One may move another's default."""
    wanted = flatten(steps)
    found: dict[str, Any] = {}
    while True:
        given = flatten([configure(type(step), [*layers, Layer(found)]) for step in steps])
        differing = {key: value for key, value in wanted.items() if value != given[key] and key not in found}
        if not differing:
            return found
        found |= differing
