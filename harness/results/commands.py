"""The command that reproduces a run or a row."""

import glob
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..io.escaping import as_command
from ..io.source_code import source_checksum
from .records import Record, Result


def as_text(value: Any) -> str:
    """A parameter's value, as --set takes it."""
    return json.dumps(value) if isinstance(value, bool | list | None) else str(value)


def set_arguments(settings: Mapping[str, Any]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={as_text(value)}")]


def values_of(option: str, arguments: Sequence[str]) -> list[str]:
    return [value for name, value in pairwise(arguments) if name == option]


def can_be_repeated(record: Record) -> bool:
    """Whether the files that its command names are still there, and its methods' are as they were."""
    names = [*values_of("--corpus", record.arguments), *values_of("--vectors", record.arguments)]
    names += [*record.lexicons, *record.method_files]
    names += [result.requested_as.partition(":")[2] for result in record.results]
    paths = filter(os.path.isabs, names)
    return all(_is_there(path) for path in paths) and not has_edited_method(record)


def has_edited_method(record: Record) -> bool:
    """The files are hashed, never run. One that has gone has no successor, so it does not count."""
    for file, checksum in record.method_files.items():
        with suppress(OSError):
            if os.path.isfile(file) and source_checksum([Path(file)]) != checksum:
                return True
    return False


def _is_there(path: str) -> bool:
    file, _, _ = path.rpartition("#")  # what follows names a part of a file of vectors
    return os.path.exists(path) or any(glob.iglob(path, recursive=True)) or bool(file and _is_there(file))


def stands_for(earlier: Record, tuned: bool) -> bool:
    """Whether a run that has the same scores as this earlier one would add nothing to the store."""
    return can_be_repeated(earlier) and (earlier.tuned or not tuned)


def command(record: Record, seeds: Iterable[int], results: Sequence[Result]) -> str:
    """Makes the record's embedding with these seeds, and scores it on the tasks of these results."""
    words = ["harness", "run", *record.arguments, "--seed", ",".join(map(str, seeds))]
    requests = list(dict.fromkeys(_request(result, record) for result in results)) or ["none"]
    files = [name for name in requests if ":" in name]
    if names := [name for name in requests if name not in files]:
        words += ["--task", ",".join(names)]
    for name in files:
        words += ["--task", name]
    settings = {key: value for result in results for key, value in result.settings.items()}
    return as_command(words + set_arguments(settings))


def _request(result: Result, record: Record) -> str:
    """`all` and a family's name reach only the tasks of the config's suite."""
    return result.task if result.suite != record.suite and ":" not in result.task else result.requested_as
