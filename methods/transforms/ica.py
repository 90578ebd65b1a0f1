"""Independent component analysis."""

import warnings

import numpy as np
from pydantic import Field

from harness.embedding import Embedding
from harness.method import Context, EmbeddingSchema, Transform

from ..core.geometry import covariance

FITTED_WORDS = 100_000


class Ica(Transform):
    """Whiten, rotate to independent axes with FastICA, and point each axis along its long tail."""

    name = "ica"
    citation = "Yamagiwa, Oyama & Shimodaira 2023"

    iterations: int = Field(100, ge=1, le=100_000)
    """Of FastICA, at most."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema()  # axes without variance are lost

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        from sklearn.decomposition import FastICA
        from sklearn.exceptions import ConvergenceWarning

        mean, matrix = covariance(embedding.vectors[:FITTED_WORDS])
        variances, axes = np.linalg.eigh(matrix)
        kept = variances > 1e-8 * variances.max()
        whitening = (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
        white = (embedding.vectors - mean) @ whitening
        dim = white.shape[1]
        start = np.random.default_rng(context.seed).standard_normal((dim, dim), np.float32)
        model = FastICA(whiten=False, max_iter=self.iterations, tol=1e-6, w_init=start)
        # The last few axes are nearly Gaussian, and drift for ever without changing any score.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(white[:FITTED_WORDS])
        sources = white @ model.components_.T.astype(np.float32)
        third_moments = np.einsum("ij,ij,ij->j", sources, sources, sources)
        sources *= np.where(third_moments < 0, -1, 1)
        sources[embedding.norms == 0] = 0
        return embedding.with_vectors(sources)
