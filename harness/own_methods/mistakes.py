"""Reporting a mistake in the user's code at its own line."""

import inspect
import linecache
import os
import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import HarnessError
from ..method import Method, Trainer


@contextmanager
def located(kinds: Iterable[type[Method]], failure: type[HarnessError] = HarnessError) -> Iterator[None]:
    """What goes wrong in those of these methods that are the user's own becomes a `failure`."""
    with located_in([file for kind in kinds if kind.own_code for file in kind.own_code.files], failure):
        yield


@contextmanager
def located_in(files: Collection[str], failure: type[HarnessError]) -> Iterator[None]:
    try:
        yield
    except (HarnessError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.filename in files:
            places.append((error.filename, error.lineno))
            cause = error.msg
        if not (own := [(file, line) for file, line in places if file in files]):
            raise
        raise failure(at_line(*own[-1], f"{type(error).__name__}: {cause}".removesuffix(": "))) from error


def at_line(file: str, line: int | None, problem: str) -> str:
    code = linecache.getline(file, line or 0).strip()
    place = file if os.path.exists(file) else "In the class's cell"
    return f"{place}, line {line}: {problem}" + (f"\n    {code}" if code else "")


def wrong_result(step: Method, result: Any) -> HarnessError:
    code = inspect.unwrap(getattr(step, "train" if isinstance(step, Trainer) else "apply")).__code__
    problem = (
        f"{code.co_name} returned {type(result).__name__}, but has to return an Embedding, as "
        "embedding.with_vectors(vectors) and Embedding(words, vectors) give"
    )
    return HarnessError(at_line(code.co_filename, code.co_firstlineno, problem))
