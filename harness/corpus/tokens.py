"""Text to token ids, by a kernel that follows the token rule."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from ..embedding import Array
from ..runtime.jit import kernel
from .rule import CONTINUES_A_TOKEN, STARTS_A_TOKEN, normal_form

BREAK = -1  # the id of a line's end
GAP, LETTER, MARK = 0, 1, 2
NEWLINE = 10


def _character_classes() -> Array:
    kinds = dict.fromkeys(STARTS_A_TOKEN, LETTER) | dict.fromkeys(CONTINUES_A_TOKEN, MARK)
    classes = np.zeros(0x110000, np.uint8)
    classes[:0x40000] = [kinds.get(unicodedata.category(chr(code))[0], GAP) for code in range(0x40000)]
    return classes


class Tokeniser:
    """Gives each distinct token an id, in order of appearance, and counts it.

    The scan folds only ASCII case. `merge_spellings` folds the rest once a type instead of once a token.
    """

    def __init__(self) -> None:
        self.classes = _character_classes()
        self.size = 0
        self.slots = np.full(1, -1, np.int32)  # an open-addressing hash table of ids
        self.letters = np.zeros(0, np.uint8)  # every type's bytes, each followed by a newline
        self.starts = np.zeros(1, np.int64)
        self.counts = np.zeros(1, np.int64)

    def scan(self, text: bytes) -> tuple[Array, bytes]:
        """The ids in UTF-8 `text`, and its unfinished last token, which belongs before the next text."""
        self._reserve(len(text))
        ids = np.empty(len(text), np.int32)
        table = self.slots, self.letters, self.starts, self.counts
        found, end, self.size = _scan(np.frombuffer(text, np.uint8), self.classes, *table, self.size, ids)
        return ids[:found], text[end:]

    def merge_spellings(self) -> Array:
        """Move each count to the lower-case, composed spelling. Returns that spelling's id for each id."""
        counts = self.counts[: self.size].copy()
        wide = np.flatnonzero(self.letters[: self.starts[self.size]] > 127)
        others = np.unique(np.searchsorted(self.starts[: self.size], wide, side="right") - 1)
        folded = [
            self.scan(normal_form(text.decode().lower()).replace("\n", " ").encode())[0]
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


@kernel
def _scan(
    text: Array,
    classes: Array,
    slots: Array,
    letters: Array,
    starts: Array,
    counts: Array,
    size: int,
    ids: Array,
) -> tuple[int, int, int]:
    at = found = length = 0
    draft = starts[size]  # the token being read is copied to where a new type would go
    while at < len(text):
        code, width = np.int64(text[at]), 1
        if code > 127:
            width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
            code &= 0x7F >> width
            for step in range(1, width):
                code = code << 6 | text[at + step] & 0x3F
        if classes[code] == LETTER or (classes[code] == MARK and length):
            letters[draft + length] = text[at] + 32 * (65 <= code <= 90)
            for step in range(1, width):
                letters[draft + length + step] = text[at + step]
            length += width
        else:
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
    return found, at - length, size
