"""Sparse overcomplete word vectors."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding, unit_rows
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.runtime.terminal import rounds
from harness.runtime.threads import in_threads

BATCH = 2048  # words for each update of the dictionary
MEMORY = 0.7  # the share of earlier statistics that an update keeps, at first
SWEEPS, FINAL_SWEEPS = 2, 30  # of coordinate descent, while the dictionary moves and once it is fixed


class Sov(Transform):
    """Sparse codes over a learnt dictionary of unit-length atoms."""

    name = "sov"
    citation = "Faruqui, Tsvetkov, Yogatama, Dyer & Smith 2015"
    version = 2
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
        codes, atoms = self.fit(embedding.vectors, context)
        self.fill_empty_codes(codes, embedding.vectors, atoms)
        return embedding.with_vectors(codes > 0 if self.codes == "binary" else codes)

    def fill_empty_codes(self, codes: Array, vectors: Array, atoms: Array) -> None:
        """The penalty leaves a short vector no code. It gets its nearest atom, by least squares."""
        empty = np.flatnonzero(~codes.any(axis=1))
        correlations = vectors[empty] @ atoms.T
        signed = self.codes == "signed"
        nearest = (abs(correlations) if signed else correlations).argmax(axis=1)
        values = correlations[np.arange(len(empty)), nearest]
        codes[empty, nearest] = values if signed else abs(values)

    def penalty(self, vectors: Array) -> float:
        return self.sparsity * float(np.sqrt(vectors.var(axis=0).mean()))

    def fit(self, vectors: Array, context: Context) -> tuple[Array, Array]:
        """Codes and dictionary, by alternating between them on batches of words."""
        random = np.random.default_rng(context.seed)
        penalty = self.penalty(vectors)
        atoms = _initial_atoms(vectors, self.size, random)
        codes = np.zeros((len(vectors), self.size), np.float32)
        batches = np.array_split(random.permutation(len(vectors)), math.ceil(len(vectors) / BATCH))

        # Running sums of codes^T codes and codes^T vectors: all that an update of the dictionary needs.
        code_products = np.zeros((self.size, self.size), np.float32)
        targets = np.zeros_like(atoms)
        for passes_done in rounds("Fitting sov", self.passes):
            memory = min(1 - 1 / len(batches), MEMORY + (1 - MEMORY) * passes_done / self.passes)
            loss = 0.0
            for rows in batches:
                batch = vectors[rows]
                batch_codes = self.encode(batch, codes[rows], atoms, penalty, SWEEPS, context.threads)
                codes[rows] = batch_codes
                loss += float(((batch - batch_codes @ atoms) ** 2).sum() + penalty * abs(batch_codes).sum())
                code_products = memory * code_products + batch_codes.T @ batch_codes
                targets = memory * targets + batch_codes.T @ batch
                _update_atoms(atoms, code_products, targets)
            context.curve.append(loss / len(vectors))
        for rows in batches:
            codes[rows] = self.encode(
                vectors[rows], codes[rows], atoms, penalty, FINAL_SWEEPS, context.threads
            )
        return codes, atoms

    def encode(
        self, vectors: Array, codes: Array, atoms: Array, penalty: float, sweeps: int, threads: int
    ) -> Array:
        """Improve `codes` in place, and return them."""
        from .sov_solver import descend

        correlations = (vectors - codes @ atoms) @ atoms.T
        gram = atoms @ atoms.T

        def on_part(part: tuple[Array, Array]) -> None:
            descend(*part, gram, penalty / 2, self.codes == "signed", sweeps)

        parts = zip(np.array_split(codes, threads), np.array_split(correlations, threads), strict=True)
        in_threads(on_part, parts, threads)
        return codes


def _initial_atoms(vectors: Array, count: int, random: np.random.Generator) -> Array:
    """Random words, centred, with a little noise to tell repeats apart."""
    noise = random.standard_normal((count, vectors.shape[1]), np.float32) * vectors.std() / 10
    return unit_rows(noise + vectors[random.choice(len(vectors), count)] - vectors.mean(axis=0))


def _update_atoms(atoms: Array, code_products: Array, targets: Array) -> None:
    """Block coordinate descent (Mairal et al. 2009). Atoms seldom meet, so several move at once."""
    block = max(1, min(25, len(atoms) // 40))
    for start in range(0, len(atoms), block):
        part = slice(start, start + block)
        own_weight = np.diag(code_products)[part, None] + 1e-12
        atoms[part] = unit_rows(atoms[part] * own_weight + targets[part] - code_products[part] @ atoms)
