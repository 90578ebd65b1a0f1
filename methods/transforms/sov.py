"""Sparse overcomplete word vectors."""

from typing import Literal

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding, unit_rows
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.runtime.terminal import rounds

BATCH, MEMORY = 2048, 0.7  # words a dictionary update, and the share of earlier statistics that it keeps
FINAL_SWEEPS = 30


class Sov(Transform):
    """Sparse codes over a learnt dictionary of unit-length atoms."""

    name = "sov"
    citation = "Faruqui, Tsvetkov, Yogatama, Dyer & Smith 2015"
    space = {"sparsity": Range(0.5, 4.0, log=True)}

    size: int = Field(1000, ge=1, le=10_000)
    """Atoms, and so dimensions of the result."""
    codes: Literal["signed", "non-negative", "binary"] = "signed"
    """Binary codes are the non-negative ones, with positive values set to 1."""
    sparsity: float = Field(1.5, gt=0)
    """The L1 weight lambda, in root-mean-square coordinates of the centred input."""
    passes: int = Field(20, ge=1, le=10_000)
    """Over the vocabulary."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema(self.size)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        codes, _ = self.fit(embedding.vectors, context)
        return embedding.with_vectors(codes > 0 if self.codes == "binary" else codes)

    def penalty(self, vectors: Array) -> float:
        return self.sparsity * float(np.sqrt(vectors.var(axis=0).mean()))

    def fit(self, vectors: Array, context: Context) -> tuple[Array, Array]:
        """Codes and dictionary, by alternating between them on batches of words."""
        from harness.runtime.threads import in_threads

        from ..core.lasso import descend

        random, penalty = np.random.default_rng(context.seed), self.penalty(vectors)
        atoms = random.standard_normal((self.size, vectors.shape[1]), np.float32) * vectors.std() / 10
        atoms = unit_rows(atoms + vectors[random.choice(len(vectors), self.size)] - vectors.mean(axis=0))
        codes = np.zeros((len(vectors), self.size), np.float32)
        batches = np.array_split(random.permutation(len(vectors)), -(-len(vectors) // BATCH))

        def encode(rows: Array, sweeps: int) -> Array:
            some = codes[rows]
            fits, gram = (vectors[rows] - some @ atoms) @ atoms.T, atoms @ atoms.T
            parts = zip(
                np.array_split(some, context.threads), np.array_split(fits, context.threads), strict=True
            )
            in_threads(
                lambda part: descend(*part, gram, penalty / 2, self.codes == "signed", sweeps),
                parts,
                context.threads,
            )
            codes[rows] = some
            return some

        usage, targets = np.zeros((self.size, self.size), np.float32), np.zeros_like(atoms)
        for done in rounds("Fitting sov", self.passes):
            memory, loss = min(1 - 1 / len(batches), MEMORY + (1 - MEMORY) * done / self.passes), 0.0
            for rows in batches:
                some = encode(rows, 2)
                loss += float(((vectors[rows] - some @ atoms) ** 2).sum() + penalty * abs(some).sum())
                usage, targets = memory * usage + some.T @ some, memory * targets + some.T @ vectors[rows]
                _update_atoms(atoms, usage, targets)
            context.curve.append(loss / len(vectors))
        for rows in batches:
            encode(rows, FINAL_SWEEPS)
        return codes, atoms


def _update_atoms(atoms: Array, usage: Array, targets: Array, block: int = 25) -> None:
    """Block coordinate descent (Mairal et al. 2009). Atoms seldom meet, so several move at once."""
    for start in range(0, len(atoms), block := max(1, min(block, len(atoms) // 40))):
        part = slice(start, start + block)
        own = np.diag(usage)[part, None] + 1e-12
        atoms[part] = unit_rows(atoms[part] * own + targets[part] - usage[part] @ atoms)
