"""The character n-grams of words, hashed as fastText hashes them."""

from collections.abc import Sequence

import numpy as np

from ..embedding import Array
from ..runtime.jit import kernel

FNV_START, FNV_PRIME = 2166136261, 16777619
LONGEST_WORD = 1000  # characters. A longer token is no word, and has no n-grams


def ngram_hashes(words: Sequence[str], shortest: int, longest: int) -> tuple[Array, Array]:
    """The hashes of all words' n-grams, word after word, and where each word starts among them.

    A word is wrapped in < and >, so that an n-gram at its start or end differs from the same one within it.
    """
    wrapped = [f"<{word}>".encode(errors="replace") if len(word) <= LONGEST_WORD else b"" for word in words]
    text = np.frombuffer(b"".join(wrapped), np.int8)
    ends = np.cumsum([len(word) for word in wrapped], dtype=np.int64)
    return _hashes(text, ends, shortest, longest)


@kernel
def _hashes(text: Array, ends: Array, shortest: int, longest: int) -> tuple[Array, Array]:
    """`text` is UTF-8 in signed bytes, since fastText extends their sign."""
    hashes = np.empty(len(text) * (longest - shortest + 1), np.uint32)
    starts = np.zeros(len(ends) + 1, np.int64)
    count = start = 0
    for word, end in enumerate(ends):
        for first in range(start, end):
            if _continues_character(text[first]):
                continue
            state, characters = np.int64(FNV_START), 0
            for at in range(first, end):
                state = ((state ^ np.int64(text[at])) * FNV_PRIME) & 0xFFFFFFFF
                if at + 1 < end and _continues_character(text[at + 1]):
                    continue
                characters += 1
                is_bracket = characters == 1 and (first == start or at + 1 == end)
                if characters >= shortest and not is_bracket:
                    hashes[count] = state
                    count += 1
                if characters == longest:
                    break
        starts[word + 1], start = count, end
    return hashes[:count], starts


@kernel
def _continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80
