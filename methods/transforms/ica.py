"""Independent component analysis."""

import warnings

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.runtime.terminal import progress

from ..core.frequencies import zipf_shares
from ..core.geometry import covariance

# The authors draw this many words by their frequency, then add undrawn ones until this many are distinct.
DRAWS = 100_000
FITTED_WORDS = 30_000


class Ica(Transform):
    """Whiten, rotate to independent axes, point each along its long tail, and give rows unit length."""

    name = "ica"
    citation = "Yamagiwa, Oyama & Shimodaira 2023"
    version = 2
    space = {"weighting": Range(0.0, 1.0)}

    weighting: float = Field(0.5, ge=0, le=1)
    """Words count by their frequency, to this power."""
    iterations: int = Field(100, ge=1, le=100_000)
    """Of FastICA, at most."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema()  # axes without variance are lost

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        rows = np.flatnonzero(embedding.norms)[:FITTED_WORDS]
        fitted = embedding.vectors[rows]
        # Weighing each word by its expected count in that sample spares the draws, and their noise.
        weights = np.maximum(DRAWS * zipf_shares(embedding, self.weighting)[rows], 1).astype(np.float32)
        mean, matrix = covariance(fitted, weights)
        variances, axes = np.linalg.eigh(matrix)
        kept = variances > 1e-8 * variances.max()
        whitening = (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
        white = (fitted - mean) @ whitening
        rotation = self.rotation(white, weights, context.seed)

        skewness = np.average((white @ rotation) ** 3, axis=0, weights=weights)
        rotation *= np.where(skewness < 0, -1, 1)
        unmixing = whitening @ rotation[:, np.argsort(-abs(skewness), kind="stable")]
        return embedding.mapped(unmixing, -mean @ unmixing).with_lengths(1)

    def rotation(self, white: Array, weights: Array, seed: int) -> Array:
        from sklearn.decomposition import FastICA
        from sklearn.exceptions import ConvergenceWarning

        weights = weights / weights.mean()

        def log_cosh(sources: Array) -> tuple[Array, Array]:
            """FastICA's usual contrast, with weights: its slope at each word, and its mean curvature."""
            advance(1)
            slopes = np.tanh(sources, out=sources)
            weighted = slopes * weights
            return weighted, 1 - np.einsum("ij,ij->i", weighted, slopes) / len(weights)

        dim = white.shape[1]
        start = np.random.default_rng(seed).standard_normal((dim, dim), np.float32)
        model = FastICA(whiten=False, fun=log_cosh, max_iter=self.iterations, tol=1e-6, w_init=start)
        # The last few axes are nearly Gaussian, and drift for ever without changing any score.
        with (
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
            progress("Fitting ica", self.iterations) as advance,
        ):
            return model.fit(white).components_.T.astype(np.float32)
