"""Scoring words that have a vector only from their character n-grams.

Such scores stand beside the ranked ones, in which an unseen word stays a miss: any guess would beat that.
"""

from collections.abc import Iterable

from harness.embedding import Embedding


def with_unseen(embedding: Embedding, words: Iterable[str]) -> Embedding:
    """An embedding of just these words, in which the unseen ones have rows too."""
    words = list(words)
    # Spellings of one word must still share a row.
    spellings: dict[str, None] = {}
    unseen: dict[str, str] = {}
    for word, row in zip(words, embedding.rows(words).tolist(), strict=True):
        if row >= 0:
            spellings[embedding.words[row]] = None
        else:
            unseen.setdefault(embedding.words.key(word), word)
    seen = sorted(spellings, key=embedding.words.exact.__getitem__)
    listed = [*seen, *unseen.values()]
    return Embedding(
        listed, embedding.vectors_of(listed), comparison=embedding.comparison, rule=embedding.rule
    )
