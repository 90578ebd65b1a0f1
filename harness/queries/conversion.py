"""An embedding as other libraries' objects. Each is a copy, which its owner may change."""

from typing import TYPE_CHECKING

import numpy as np

from ..embedding import Embedding
from .columns import column_names

if TYPE_CHECKING:
    from gensim.models import KeyedVectors
    from pandas import DataFrame


def to_gensim(embedding: Embedding) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(embedding.dim)
    keyed.index_to_key = list(embedding.words)
    keyed.key_to_index = dict(embedding.words.exact)
    keyed.vectors = np.array(embedding.vectors)
    keyed.next_index = len(embedding)
    keyed.expandos["count"] = np.arange(len(embedding), 0, -1)  # gensim writes in this order
    return keyed


def to_frame(embedding: Embedding) -> "DataFrame":
    import pandas as pd

    words = pd.Index(list(embedding.words), name="word")
    return pd.DataFrame(embedding.vectors, words, column_names(embedding), copy=True)
