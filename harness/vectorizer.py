"""An embedding as the first step of a scikit-learn pipeline."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from .embedding import Array, Embedding
from .errors import InputError
from .queries.columns import column_names


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each text, a string or a list of tokens, into the mean of its words' vectors.

    `embedding` is an `Embedding`, gensim's `KeyedVectors`, or a name that `harness.load` takes. Fitting
    learns nothing. It reads the vectors, so that a pickled pipeline needs no file beside it.
    """

    def __init__(self, embedding: Any) -> None:
        self.embedding = embedding

    def fit(self, X: Any, y: Any = None) -> Self:
        self.embedding_ = _opened(self.embedding)
        return self

    def transform(self, X: Any) -> Array:
        return self._embedding().encode(_texts(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Such as `d12 +bird -tool`: a dimension, and each pole's label or else its top words."""
        return np.array(column_names(self._embedding(), describe=True), object)

    def _embedding(self) -> Embedding:
        return self.embedding_ if hasattr(self, "embedding_") else _opened(self.embedding)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _opened(source: Any) -> Embedding:
    if isinstance(source, Embedding):
        return source
    from .opening import load
    from .vectors import as_embedding

    return load(source) if isinstance(source, str | Path) else as_embedding(source)[0]


def _texts(X: Any) -> Any:
    """A table of one column holds texts, as `ColumnTransformer` passes it. An array's rows can be tokens."""
    if isinstance(X, str):
        raise InputError("Vectorizer takes a list of texts, not one string. Write [text]")
    if getattr(X, "ndim", 1) == 2 and X.shape[1] == 1:
        return np.asarray(X, object)[:, 0]
    if hasattr(X, "columns"):
        raise InputError(f"Vectorizer takes one column of texts, but the table has {len(X.columns)}")
    return X
