"""A corpus whose tokens are given, in lists or from a generator. It is read once, and kept as ids on disk."""

import json
import reprlib
import uuid
from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array
from ..errors import InputError
from ..io import cache
from ..runtime.terminal import progress
from ..tokens.rule import GIVEN, TokenRule
from ..tokens.spelling import spelled_out
from .corpus import SHOWN_CHARACTERS, SHOWN_TOKENS, Corpus
from .ids import BREAK, renumber_by_frequency
from .reading import Reading

NAME = "token lists"
BLOCK_TOKENS = 1 << 18
END = object()  # follows each list's tokens


@dataclass(frozen=True)
class TokenLists(Corpus):
    lists: Iterable[Any] = field(repr=False)

    @classmethod
    def of(cls, lists: Iterable[Any], language: str = "") -> "TokenLists":
        """Its content is not known until it has been read, so its checksum is like no other."""
        return cls(NAME, uuid.uuid4().hex, {}, TokenRule(GIVEN, language=language), Reading(), lists)

    @cached_property
    def folder(self) -> Path:
        folder = cache.root() / "corpora" / self.checksum
        folder.mkdir(parents=True)
        self._tokenise(folder)
        return folder

    def words(self, min_count: int = 1) -> list[str]:
        with (self.folder / "words.json").open() as file:
            return json.load(file)[: len(self.counts(min_count))]

    def _overview(self) -> tuple[str, list[str]]:
        stored = json.loads((self.folder / "summary.json").read_text())
        return f"{stored['lists']:,} list{'' if stored['lists'] == 1 else 's'}", stored["tokens"]

    def _tokenise(self, folder: Path) -> None:
        numbering = _Numbering()
        counts = np.zeros(0, np.int64)
        total = len(self.lists) if isinstance(self.lists, Sized) else None
        with (folder / "ids").open("wb") as out, progress(f"Reading {NAME}", total) as advance:
            done = 0
            for ids in numbering.blocks(self.lists):
                out.write(ids.data)
                if len(numbering.words) > len(counts):
                    counts = np.pad(counts, (0, len(numbering.words)))
                np.add.at(counts, ids[ids != BREAK], 1)
                advance(numbering.lists - done)
                done = numbering.lists
        if not numbering.words:
            raise InputError(f"the corpus is empty: none of its {numbering.lists:,} lists holds a token")

        words = [numbering.words[former] for former in renumber_by_frequency(folder, counts).tolist()]
        (folder / "words.json").write_text(json.dumps(words))  # a token can hold a line break
        first = np.fromfile(folder / "ids", np.int32, 1000)
        tokens = [repr(words[each][:SHOWN_CHARACTERS]) for each in first[first != BREAK][:SHOWN_TOKENS]]
        (folder / "summary.json").write_text(json.dumps({"lists": numbering.lists, "tokens": tokens}))


class _Numbering(dict[Any, int]):
    """Gives each distinct token an id, in order of appearance. Only a new token runs any Python code."""

    def __init__(self) -> None:
        self[END] = BREAK
        self.words: list[str] = []
        self.lists = 0  # that have been begun

    def blocks(self, lists: Iterable[Any]) -> Iterator[Array]:
        ids = map(self.__getitem__, chain.from_iterable(self._with_ends(lists)))
        try:
            while len(block := np.fromiter(islice(ids, BLOCK_TOKENS), np.int32)):
                yield block
        except TypeError as error:
            is_from_users_code = error.__traceback__ and error.__traceback__.tb_next
            if is_from_users_code or "unhashable" not in str(error):
                raise
            raise self._refusal(f"holds another container where a token belongs ({error})") from None

    def __missing__(self, token: Any) -> int:
        if isinstance(token, str):
            self[token] = len(self.words)
            self.words.append(token)
        elif isinstance(word := spelled_out(token), str):
            self[token] = self[word]
        else:
            found = f"{reprlib.repr(token)}, of type {type(token).__name__}"
            raise self._refusal(f"holds {found}. A token is a string or an integer")
        return self[token]

    def _with_ends(self, lists: Iterable[Any]) -> Iterator[Iterable[Any]]:
        for tokens in lists:
            self.lists += 1
            yield tokens if type(tokens) is list else self._tokens_in(tokens)
            yield (END,)

    def _tokens_in(self, item: Any) -> Iterable[Any]:
        if isinstance(item, str):
            raise string_for_tokens(item, self.lists - 1)
        if hasattr(item, "tolist"):  # an array's own numbers are slow to make and to hash
            item = item.tolist()
        if isinstance(item, bytes | Mapping | PathLike) or not isinstance(item, Iterable):
            found = f"{reprlib.repr(item)}, of type {type(item).__name__}"
            raise self._refusal(f"is {found}, where a list of tokens belongs")
        # A set's own order changes from one process to the next.
        return sorted(item, key=str) if isinstance(item, Set) else item

    def _refusal(self, problem: str) -> InputError:
        return InputError(f"corpus[{self.lists - 1}] {problem}")


def shown(text: str) -> str:
    """Enough of it for any usual path."""
    return repr(str(text) if len(text) <= 120 else text[:40] + "...")


def string_for_tokens(text: str, index: int, remark: str = "") -> InputError:
    return InputError(
        f"corpus[{index}] is the string {shown(text)}, where a list of tokens belongs{remark}. "
        "Split each text first, as in [text.split() for text in texts]"
    )
