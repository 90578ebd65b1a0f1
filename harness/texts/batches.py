"""Checks what a user gives as texts, and deals it out in batches."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby, islice
from numbers import Integral
from typing import Any

from ..errors import InputError
from ..tokens.spelling import spelled_out

BATCH = 20_000
EXPECTED = "each a string or a list of tokens"


def batches(texts: Any, takes_ids: bool) -> Iterator[list[Any]]:
    """Lists that hold either strings or lists of tokens. With `takes_ids`, an integer is a text too."""
    if isinstance(texts, str):
        raise InputError("encode takes a list of texts, not one string. Write encode([text])")
    if hasattr(texts, "columns"):  # iterating over a table gives its columns, or their names
        raise InputError("encode takes one column of texts, not a table. Write encode(table[column])")
    if not _is_ordered(texts):
        raise InputError(f"encode takes a list of texts, {EXPECTED}, not {_described(texts)}")
    if takes_ids:
        texts = (text if type(text) in (str, list) else spelled_out(text) for text in texts)
    checked = (text if isinstance(text, str) else _tokens(text, place) for place, text in enumerate(texts))
    for _, alike in groupby(checked, lambda text: isinstance(text, str)):
        while batch := list(islice(alike, BATCH)):
            yield batch


def _tokens(text: Any, place: int) -> list[str]:
    if not isinstance(text, list | tuple):
        if isinstance(text, Set):  # such as a basket. Its own order would change the rounding
            text = sorted(text, key=str)
        elif not _is_ordered(text):
            raise InputError(f"texts[{place}] is {_described(text)}, but encode takes texts, {EXPECTED}")
    tokens = list(text)
    try:
        "".join(tokens)  # the quickest check that all are strings
    except TypeError:
        return [_spelled(token, place) for token in tokens]
    return tokens


def _spelled(token: Any, place: int) -> str:
    """A graph's nodes are often integers, and are known by their digits."""
    if isinstance(token, bool) or not isinstance(token, str | Integral):
        raise InputError(f"texts[{place}] holds {_described(token)}, but a token is a string or an integer")
    return str(token)


def _is_ordered(items: Any) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, bytes | bytearray | Mapping | Set)


def _described(value: Any) -> str:
    return f"{reprlib.repr(value)} ({type(value).__name__})"
