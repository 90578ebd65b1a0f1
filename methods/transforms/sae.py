"""A top-k sparse autoencoder."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding, unit_rows
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.runtime.terminal import rounds

from ..core.frequencies import zipf_shares

BATCH = 512
RATE = 4e-3
COOLING = 0.5  # the last share of the steps, over which the rate falls to zero
DEAD_AFTER = 20  # steps without firing
BLOCK = 4096  # words encoded at a time


class Weights(NamedTuple):
    """Both matrices have a row for each unit."""

    encoder: Array
    hidden_bias: Array
    decoder: Array
    output_bias: Array


class Sae(Transform):
    """The hidden layer of an autoencoder in which only each word's strongest units fire."""

    name = "sae"
    citation = "Gao et al. 2024"
    space = {"active": Range(4, 64, log=True), "weighting": Range(0.0, 1.0)}

    size: int = Field(1000, ge=1, le=10_000)
    """Hidden units, and so dimensions of the result."""
    active: int = Field(32, ge=1)
    """Units that fire for a word, at most: the k of top-k."""
    weighting: float = Field(0.5, ge=0, le=1)
    """Words are drawn by their frequency, to this power."""
    steps: int = Field(1000, ge=1, le=10_000_000)
    """Of Adam, on batches of 512 words."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema(self.size)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        shares = zipf_shares(embedding, self.weighting)
        inputs = embedding.unit()
        inputs = unit_rows(inputs - shares.astype(np.float32) @ inputs)
        weights = self.fit(inputs, shares, context)

        codes = np.empty((len(inputs), self.size), np.float32)
        for start in range(0, len(inputs), BLOCK):
            codes[start : start + BLOCK] = self.encode(weights, inputs[start : start + BLOCK]).toarray()
        # A word that fires no unit gets the one that comes closest.
        silent = np.flatnonzero(~codes.any(axis=1))
        codes[silent, (inputs[silent] @ weights.decoder.T).argmax(axis=1)] = 1
        codes[embedding.norms == 0] = 0
        if dead := np.count_nonzero(~codes.any(axis=0)):
            context.notes.append(f"{dead} of the {self.size} units of sae fire for no word: lower its size.")
        return embedding.with_vectors(codes)

    def encode(self, weights: Weights, inputs: Array) -> Any:
        """A sparse matrix of words by units."""
        from scipy import sparse

        active = min(self.active, self.size)
        preactivations = inputs @ weights.encoder.T + weights.hidden_bias
        units = np.argpartition(preactivations, -active, axis=1)[:, -active:]
        values = np.maximum(np.take_along_axis(preactivations, units, axis=1), 0)
        starts = active * np.arange(len(inputs) + 1)
        codes = sparse.csr_array((values.ravel(), units.ravel(), starts), shape=preactivations.shape)
        codes.eliminate_zeros()
        return codes

    def fit(self, inputs: Array, shares: Array, context: Context) -> Weights:
        """The curve is the squared error, which for inputs of unit length is the share left unexplained."""
        from harness.runtime.adam import adam_step, corrected_rate

        random = np.random.default_rng(context.seed)
        cumulative = shares.cumsum()

        def draw(count: int) -> Array:
            return inputs[np.searchsorted(cumulative, cumulative[-1] * random.random(count))]

        weights = self.start(draw(self.size), draw(BATCH), random)
        moments = [np.zeros((2, *each.shape), np.float32) for each in weights]
        last_fired = np.zeros(self.size, int)
        losses = []
        for step in rounds("Fitting sae", self.steps):
            batch = draw(BATCH)
            codes = self.encode(weights, batch)
            errors = codes @ weights.decoder + weights.output_bias - batch
            losses.append((errors**2).sum() / BATCH)

            rate = corrected_rate(RATE * min((1 - step / self.steps) / COOLING, 1), step + 1)
            slopes = gradients(weights, batch, codes, errors)
            for weight, (mean, square), slope in zip(weights, moments, slopes, strict=True):
                adam_step(weight, mean, square, slope, rate, epsilon=1e-10)
            weights.decoder[:] = unit_rows(weights.decoder)

            last_fired[codes.indices] = step
            dead = np.flatnonzero(last_fired < step - DEAD_AFTER)[:BATCH]
            if len(dead):
                revive(weights, dead, batch, errors)
                last_fired[dead] = step
        context.curve = [float(part.mean()) for part in np.array_split(losses, min(self.steps, 30))]
        return weights

    def start(self, words: Array, batch: Array, random: np.random.Generator) -> Weights:
        """Each unit points near a word. The encoder is the decoder, at the scale that reconstructs best."""
        noise = unit_rows(random.standard_normal(words.shape, np.float32))
        decoder = unit_rows(words + noise / 2)
        hidden_bias = np.zeros(self.size, np.float32)
        weights = Weights(decoder.copy(), hidden_bias, decoder, np.zeros(words.shape[1], np.float32))
        outputs = self.encode(weights, batch) @ decoder
        weights.encoder[:] *= (outputs * batch).sum() / max((outputs**2).sum(), 1e-30)
        return weights


def gradients(weights: Weights, inputs: Array, codes: Any, errors: Array) -> Weights:
    """Of half the summed squared error. Only the units that fired have any."""
    hidden = codes.copy()
    for error, (start, stop) in zip(errors, pairwise(codes.indptr.tolist()), strict=True):
        hidden.data[start:stop] = weights.decoder[codes.indices[start:stop]] @ error
    decoder = codes.T @ errors
    # Its rows keep unit length, so only the part across a row counts.
    decoder -= weights.decoder * np.einsum("ij,ij->i", decoder, weights.decoder)[:, None]
    return Weights(hidden.T @ inputs, hidden.sum(axis=0), decoder, errors.sum(axis=0))


def revive(weights: Weights, dead: Array, inputs: Array, errors: Array) -> None:
    """Point each dead unit at one of the words that are reconstructed worst."""
    worst = np.argsort(-np.linalg.norm(errors, axis=1))[: len(dead)]
    weights.decoder[dead] = inputs[worst]
    weights.encoder[dead] = inputs[worst] * np.linalg.norm(weights.encoder, axis=1).mean()
    weights.hidden_bias[dead] = weights.hidden_bias.mean()
