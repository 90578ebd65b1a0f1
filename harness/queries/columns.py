"""Names for an embedding's dimensions as the columns of a table, such as `d12 +bird -tool`."""

import re
from collections.abc import Sequence

from ..embedding import Embedding, Pole, top_rows
from ..task import FREQUENT

DESCRIBING_WORDS = 3


def column_names(embedding: Embedding, describe: bool = False) -> list[str]:
    """With `describe`, a pole that has no label is named by its top words."""
    names = []
    for dim in range(embedding.dim):
        parts = [f"d{dim}"]
        for pole, sign in (Pole(dim, 1), "+"), (Pole(dim, -1), "-"):
            if pole in embedding.labels:
                parts.append(sign + embedding.labels[pole].name)
            elif describe and (words := _top_words(embedding, pole)):
                parts.append(sign + "/".join(words))
        names.append(" ".join(" ".join(parts).split()))  # on one line, whatever the labels hold
    return names


def are_column_names(names: Sequence[str]) -> bool:
    return bool(names) and all(re.fullmatch(rf"d{dim}( [+-].*)?", name) for dim, name in enumerate(names))


def _top_words(embedding: Embedding, pole: Pole) -> list[str]:
    rows = top_rows(pole.sign * embedding.vectors[:FREQUENT, pole.dim], DESCRIBING_WORDS)
    return [embedding.words[row] for row in rows]
