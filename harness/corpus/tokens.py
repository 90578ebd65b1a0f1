"""Text to token ids, by a kernel that follows the token rule."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import regex

from ..embedding import Array
from ..runtime.jit import inlined, kernel
from ..tokens.patterns import Stream
from ..tokens.rule import LETTERS, MARKS, WORDS, TokenRule, links
from ..tokens.spelling import DOTLESS_I, INVISIBLE
from .ids import BREAK

GAP, LETTER, MARK, LINK, SKIPPED = range(5)
NEWLINE = 10
SEPARATOR = "\r"  # between tokens that have been found already, which hold no line break


class Alphabet(NamedTuple):
    """A token rule as the kernel reads it."""

    kinds: Array  # of each character
    links: Array  # a bit for each link, set for its characters and for the letters that it joins
    lower: Array  # what each character's first byte is copied as


@cache
def _alphabet(rule: TokenRule) -> Alphabet:
    lower = np.arange(256, dtype=np.uint8)
    if rule.folds_case:
        lower[ord("A") : ord("Z") + 1] += 32
    if rule.language in DOTLESS_I:
        lower[ord("I")] = ord("I")
    if rule.tokens == WORDS:
        return Alphabet(*_word_tables(rule.language), lower)
    if rule.is_verbatim:
        spaces = "".join(filter(str.isspace, map(chr, range(0x3001))))  # the last is the ideographic one
        return _cut_at(spaces)
    return _cut_at(SEPARATOR + "\n")._replace(lower=lower)


def _cut_at(gaps: str) -> Alphabet:
    kinds = np.full(sys.maxunicode + 1, LETTER, np.uint8)
    kinds[list(map(ord, gaps))] = GAP
    return Alphabet(kinds, np.zeros(0, np.uint8), np.arange(256, dtype=np.uint8))


@cache
def _word_tables(language: str) -> tuple[Array, Array]:
    kinds, bits = np.zeros((2, sys.maxunicode + 1), np.uint8)
    kinds[_members(LETTERS)] = LETTER
    kinds[_members(MARKS)] = MARK
    kinds[list(map(ord, INVISIBLE))] = SKIPPED
    for place, link in enumerate(links(language)):
        kinds[_members(link.characters)] = LINK
        bits[_members(link.characters)] |= 1 << place
        bits[_members(link.letters)] |= 1 << place
    return kinds, bits


@cache
def _members(characters: str) -> Array:
    """The code points of a set in the `regex` library's syntax."""
    codes = np.r_[:0x40000, 0xE0000:0xE1000].astype("<u4")  # the other planes are empty or private
    everything = codes.tobytes().decode("utf-32-le", "surrogatepass")
    runs = regex.finditer(f"{characters}+", everything, regex.VERSION1)
    return np.concatenate([codes[run.start() : run.end()] for run in runs])


class Tokeniser:
    """Gives each distinct token an id, in order of appearance, and counts it.

    The scan folds only ASCII case. `merge_spellings` folds the rest once a type instead of once a token.
    """

    def __init__(self, rule: TokenRule | None = None) -> None:
        self.rule = rule or TokenRule()
        self.alphabet = _alphabet(self.rule)
        self.stream = Stream(self.rule.tokens, self.rule.keep_case) if self.rule.is_pattern else None
        self.size = 0
        self.slots = np.full(1, -1, np.int32)  # an open-addressing hash table of ids
        self.letters = np.zeros(0, np.uint8)  # every type's bytes, each followed by a newline
        self.starts = np.zeros(1, np.int64)
        self.counts = np.zeros(1, np.int64)

    def scan(self, text: bytes) -> tuple[Array, bytes]:
        """The ids in UTF-8 `text`, and its unfinished last token, which belongs before the next text."""
        if self.stream is None:
            return self._count(text, self.alphabet)
        lines, rest = self.stream.read(text.decode())
        listed = "\n".join(map(SEPARATOR.join, lines)) + SEPARATOR
        return self._count(listed.encode(), self.alphabet)[0], rest.encode()

    def merge_spellings(self) -> Array:
        """Move each count to the rule's spelling. Returns that spelling's id for each id."""
        counts = self.counts[: self.size].copy()
        letters = self.letters[: self.starts[self.size]]
        unfolded = np.flatnonzero((letters > 127) | (letters == ord("I")) | (letters == ord("`")))
        others = np.unique(np.searchsorted(self.starts[: self.size], unfolded, side="right") - 1)
        as_listed = _cut_at(SEPARATOR)
        folded = [
            self._count(self.rule.fold(text.decode()).replace("\n", SEPARATOR).encode(), as_listed)[0]
            for text in self.spell(others)
        ]
        merged = np.arange(self.size)
        merged[others] = np.concatenate([others[:0], *folded])
        self.counts = np.bincount(merged[: len(counts)], counts, self.size).astype(np.int64)
        return merged

    def spell(self, ids: Array, batch: int = 1 << 16) -> Iterator[bytes]:
        """The types with these ids, one a line, in batches."""
        for first in range(0, len(ids), batch):
            part = ids[first : first + batch]
            lengths = self.starts[part + 1] - self.starts[part]
            shifts = np.repeat(self.starts[part] - lengths.cumsum() + lengths, lengths)
            yield self.letters[shifts + np.arange(len(shifts))].tobytes()

    def sample(self, size: int) -> list[str]:
        """At most this many tokens, each type about as often as its count says."""
        ends = self.counts[: self.size].cumsum()
        total = int(ends[-1]) if self.size else 0
        places = np.linspace(0, total, min(size, total), endpoint=False).astype(np.int64)
        ids, repeats = np.unique(np.searchsorted(ends, places, side="right"), return_counts=True)
        types = b"".join(self.spell(ids)).decode().split("\n")[:-1]
        return [token for token, repeat in zip(types, repeats, strict=True) for _ in range(repeat)]

    def _count(self, text: bytes, alphabet: Alphabet) -> tuple[Array, bytes]:
        self._reserve(len(text))
        ids = np.empty(len(text), np.int32)
        table = self.slots, self.letters, self.starts, self.counts
        found, end, self.size = _scan(np.frombuffer(text, np.uint8), *alphabet, *table, self.size, ids)
        return ids[:found], text[end:]

    def _reserve(self, length: int) -> None:
        types, letters = self.size + length // 2 + 2, self.starts[self.size] + length + 1
        if letters > len(self.letters):
            self.letters = np.pad(self.letters, (0, letters))
        if types > len(self.counts):
            room = (0, (1 << types.bit_length()) - len(self.counts))
            self.starts, self.counts = np.pad(self.starts, room), np.pad(self.counts, room)
            self.slots = np.full(2 * len(self.counts), -1, np.int32)
            _rehash(self.slots, self.letters, self.starts, self.size)


@kernel
def _hash(letters: Array, start: int, end: int) -> int:
    value = 0
    for at in range(start, end):
        value = (value + letters[at]) * 0x2545F4914F6CDD1D
    return value >> 32


@kernel
def _rehash(slots: Array, letters: Array, starts: Array, size: int) -> None:
    for word in range(size):
        slot = _hash(letters, starts[word], starts[word + 1]) & (len(slots) - 1)
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = word


@inlined
def _decode(text: Array, at: int) -> tuple[Any, int]:
    """The character that starts here, and its width in bytes."""
    code, width = np.int64(text[at]), 1
    if code > 127:
        width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0x7F >> width
        for step in range(1, width):
            code = code << 6 | text[at + step] & 0x3F
    return code, width


@inlined
def _link_holds(text: Array, at: int, kinds: Array, links: Array, bit: int) -> bool:
    """Whether the letter from here on takes this link. At the text's end it may: the token is unfinished."""
    while at < len(text):
        code, width = _decode(text, at)
        if kinds[code] != SKIPPED:
            return kinds[code] == LETTER and links[code] & bit != 0
        at += width
    return True


@kernel
def _scan(
    text: Array,
    kinds: Array,
    links: Array,
    lower: Array,
    slots: Array,
    letters: Array,
    starts: Array,
    counts: Array,
    size: int,
    ids: Array,
) -> tuple[int, int, int]:
    at = found = length = 0
    done = last_letter = 0  # where the token being read starts, and its last letter so far
    draft = starts[size]  # the token being read is copied to where a new type would go
    while at < len(text):
        code, width = _decode(text, at)
        kind = kinds[code]
        if kind == LETTER:
            last_letter = code
        elif kind == LINK and length:
            bit = links[code] & links[last_letter]
            if bit and _link_holds(text, at + width, kinds, links, bit):
                kind = LETTER
        if kind == LETTER or (kind == MARK and length):
            letters[draft + length] = lower[text[at]]
            for step in range(1, width):
                letters[draft + length + step] = text[at + step]
            length += width
        elif kind != SKIPPED:
            done = at + width
            if length:
                letters[draft + length] = NEWLINE
                slot = _hash(letters, draft, draft + length + 1) & (len(slots) - 1)
                while slots[slot] >= 0:
                    start, same = starts[slots[slot]], 0
                    while same <= length and letters[start + same] == letters[draft + same]:
                        same += 1
                    if same > length:
                        break
                    slot = (slot + 1) & (len(slots) - 1)
                if slots[slot] < 0:
                    slots[slot] = size
                    size += 1
                    draft = starts[size] = draft + length + 1
                ids[found] = slots[slot]
                counts[slots[slot]] += 1
                found += 1
                length = 0
            if code == NEWLINE and (found == 0 or ids[found - 1] != BREAK):
                ids[found] = BREAK
                found += 1
        at += width
    return found, done if length else at, size
