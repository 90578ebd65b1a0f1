"""SPINE: a denoising autoencoder with sparse, nearly binary codes."""

import numpy as np
from pydantic import Field

from harness.embedding import Array, Embedding
from harness.method import Context, EmbeddingSchema, Range, Transform
from harness.runtime.terminal import rounds

BATCH = 256
RATE = 1.5e-3  # at higher rates units die, and the loss ends higher
HALVED_AFTER = 1500  # steps
INPUT_SCALE = 0.4  # the root-mean-square coordinate of GloVe's vectors, for which the losses were weighed


class Spine(Transform):
    """The hidden layer of a denoising autoencoder that is pushed to be sparse and near 0 or 1."""

    name = "spine"
    citation = "Subramanian, Pruthi, Jhamtani, Berg-Kirkpatrick & Hovy 2018"
    version = 2
    space = {"noise": Range(0.2, 2.0, log=True), "activity": Range(0.02, 0.3, log=True)}

    size: int = Field(1000, ge=1, le=10_000)
    """Hidden units, and so dimensions of the result."""
    noise: float = Field(1.0, ge=0)
    """The deviation of the input noise, in root-mean-square coordinates of the input."""
    activity: float = Field(0.15, gt=0, le=1)
    """A unit's mean value above this is penalised."""
    steps: int = Field(16_000, ge=1, le=10_000_000)
    """Of Adam, on batches of 256 words."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return EmbeddingSchema(self.size)

    def apply(self, embedding: Embedding, context: Context) -> Embedding:
        inputs = embedding.vectors - embedding.vectors.mean(axis=0)
        inputs *= INPUT_SCALE / max(inputs.std(), 1e-30)
        encoder, hidden_bias, _, _ = self.fit(inputs, context)
        preactivations = inputs @ encoder + hidden_bias
        codes = np.clip(preactivations, 0, 1)
        # Without the noise, a word near the mean may activate no unit. It gets the one that comes closest.
        inactive = np.flatnonzero(~codes.any(axis=1))
        codes[inactive, preactivations[inactive].argmax(axis=1)] = 1
        codes[embedding.norms == 0] = 0
        return embedding.with_vectors(codes)

    def fit(self, inputs: Array, context: Context) -> list[Array]:
        """The encoder, the hidden bias, the decoder and the output bias."""
        from harness.runtime.adam import adam_step, corrected_rate

        random = np.random.default_rng(context.seed)
        dim = inputs.shape[1]
        encoder = random.uniform(-1, 1, (dim, self.size)).astype(np.float32) / np.float32(dim**0.5)
        weights = [encoder, np.zeros(self.size, np.float32), encoder.T / 4, np.zeros(dim, np.float32)]
        moments = [np.zeros((2, *each.shape), np.float32) for each in weights]
        losses = []
        for step in rounds("Fitting spine", self.steps):
            clean = inputs[random.integers(len(inputs), size=BATCH)]
            noisy = clean + self.noise * INPUT_SCALE * random.standard_normal(clean.shape, np.float32)
            loss, gradients = self.loss_and_gradients(weights, noisy, clean)
            rate = corrected_rate(RATE / (1 + step / HALVED_AFTER), step + 1)
            for weight, (mean, square), gradient in zip(weights, moments, gradients, strict=True):
                adam_step(weight, mean, square, gradient, rate, epsilon=1e-10)
            losses.append(loss)
        context.curve = [float(part.mean()) for part in np.array_split(losses, min(self.steps, 30))]
        return weights

    def loss_and_gradients(
        self, weights: list[Array], noisy: Array, clean: Array
    ) -> tuple[float, list[Array]]:
        encoder, hidden_bias, decoder, output_bias = weights
        hidden = np.clip(noisy @ encoder + hidden_bias, 0, 1)
        errors = hidden @ decoder + output_bias - clean
        excess_activity = np.maximum(hidden.mean(axis=0) - self.activity, 0)
        unsaturated = hidden * (1 - hidden)
        loss = (errors**2).mean() + unsaturated.mean() + (excess_activity**2).mean()

        output_gradient = errors * (2 / errors.size)
        hidden_gradient = output_gradient @ decoder.T + (1 + 2 * excess_activity - 2 * hidden) / hidden.size
        hidden_gradient *= unsaturated > 0  # a clipped unit passes nothing back
        gradients = [
            noisy.T @ hidden_gradient,
            hidden_gradient.sum(axis=0),
            hidden.T @ output_gradient,
            output_gradient.sum(axis=0),
        ]
        return float(loss), gradients
