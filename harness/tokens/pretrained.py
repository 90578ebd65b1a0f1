"""A static model's own tokenizer, with the vectors of the tokens that are not whole words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

Array = NDArray[Any]

NEEDS_EXTRA = 'Hugging Face models and their tokenizers need this package\'s "hf" extra'


@lru_cache(maxsize=2)
def compiled(definition: str) -> Any:
    """The `tokenizers` library's object, which neither pads nor truncates."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    try:
        tokenizer = Tokenizer.from_str(definition)
    except Exception as error:  # the library raises nothing more specific
        raise InputError(f"the tokenizer cannot be used ({error})") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@dataclass(frozen=True, eq=False)
class PretrainedTokenizer:
    definition: str = field(repr=False)  # the text of tokenizer.json
    rows: Array = field(repr=False)  # each token's, among the embedding's vectors followed by `pieces`
    pieces: Array = field(repr=False)  # such as `##ing` and `?`
    unknown: int | None = None  # the id of the token that stands for what the others cannot spell
    skips_unknown: bool = True
    normalize: bool = False  # whether a text's vector is scaled to unit length
    max_tokens: int | None = None
    max_characters: int | None = None

    def is_sound(self, words: int, dim: int) -> bool:
        """Whether it fits an embedding of that size."""
        in_range = (self.rows >= 0) & (self.rows < words + len(self.pieces))
        return isinstance(self.definition, str) and self.pieces.shape[1:] == (dim,) and bool(in_range.all())

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        # The library refuses half of a surrogate pair, which scraped text can hold.
        texts = [text[: self.max_characters].encode(errors="replace").decode() for text in texts]
        encodings = compiled(self.definition).encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids[: self.max_tokens] for encoding in encodings]

    def mapped(self, matrix: Array, shift: Array | float = 0) -> "PretrainedTokenizer":
        return replace(self, pieces=self.pieces @ matrix.astype(np.float32) + np.asarray(shift, np.float32))

    def normalised(self) -> "PretrainedTokenizer":
        from ..embedding import unit_rows

        return replace(self, pieces=unit_rows(self.pieces))

    def scaled(self, factor: float) -> "PretrainedTokenizer":
        return replace(self, pieces=self.pieces * np.float32(factor))
