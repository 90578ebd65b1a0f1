"""An embedding keeps its words in order of frequency, but not their counts."""

import numpy as np

from harness.embedding import Array, Embedding


def zipf_shares(embedding: Embedding, power: float) -> Array:
    """Each word's frequency by Zipf's law, to this power, as a share. A zero vector has none."""
    weights = np.arange(1.0, len(embedding.words) + 1) ** -power
    weights[embedding.norms == 0] = 0
    return weights / weights.sum()
