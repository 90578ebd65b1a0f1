"""Telling whether a corpus that is given in Python is paths or lists of tokens."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import InputError
from .text import names_files
from .token_lists import shown, string_for_tokens


class Given(NamedTuple):
    """One of the two."""

    paths: list[str] | None = None
    lists: Iterable[Any] | None = None


def identify(corpus: Any) -> Given:
    """Its first item decides. Nothing of a generator is lost."""
    if isinstance(corpus, str | os.PathLike):
        if isinstance(corpus, str) and not names_files(corpus):
            raise InputError(
                f"the corpus is the string {shown(corpus)}, and there is no such file or folder. "
                "Give a path, or lists of tokens, as in [text.split() for text in texts]"
            )
        return Given(paths=[os.fspath(corpus)])
    if isinstance(corpus, Mapping):
        raise InputError("the corpus is a mapping. If its values are lists of tokens, give corpus.values()")
    if hasattr(corpus, "columns"):
        raise InputError("the corpus is a table. Give its column of token lists, or its rows as an array")
    try:
        items = iter(corpus)
    except TypeError:
        raise InputError(f"the corpus is {reprlib.repr(corpus)}. Give lists of tokens, or paths") from None
    if not (first := list(islice(items, 1))):
        hint = ". A generator can be read only once" if items is corpus else ""
        raise InputError(f"the corpus is empty{hint}")
    everything = chain(first, items)
    if isinstance(first[0], str | os.PathLike):
        return Given(paths=[_path(item, index) for index, item in enumerate(everything)])
    is_in_memory = isinstance(corpus, list | tuple) or hasattr(corpus, "tolist")  # so its length is at hand
    return Given(lists=corpus if is_in_memory else everything)


def _path(item: Any, index: int) -> str:
    if isinstance(item, str) and not names_files(item):
        raise string_for_tokens(item, index, ", and there is no such file or folder")
    if not isinstance(item, str | os.PathLike):
        raise InputError(f"corpus[0] is a path, but corpus[{index}] is {reprlib.repr(item)}")
    return os.fspath(item)
