"""Word2Sense: words as sparse distributions over senses."""

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Embedding
from harness.method import Context, Range

from .glove import CountingTrainer

ALPHA, BETA = 0.1, 0.001  # the Dirichlet priors: in total over topics, and for each context
OVERSHOOT = 0.85  # each step of EM goes on by this share of itself, which nearly halves their number
COMPARED_CONTEXTS = 10_000  # the most frequent ones tell how far apart two topics are


class Word2Sense(CountingTrainer):
    """LDA on each word's contexts, fitted by EM. Words are compared by Jensen-Shannon divergence."""

    name = "word2sense"
    citation = "Panigrahi, Simhadri & Bhattacharyya 2019"
    space = {"senses": Range(10, 150, log=True)}

    dim: int = Field(300, ge=1, le=10_000)
    """Senses after merging; a third more topics are fitted. The paper has 2,250."""
    window: int = Field(5, ge=1, le=100)
    """Context words on each side."""
    sample: float = Field(1e-5, ge=0, le=1)
    """Words more frequent than this are weighted down; 0 keeps all."""
    iterations: int = Field(60, ge=1, le=10_000)
    """Of EM."""
    senses: int = Field(75, ge=1)
    """The most that a word keeps."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        as_word, as_context = self.fit(corpus, context)
        clusters = merge_topics(as_context, self.dim)
        vectors = (_shares(as_word, 1) + _shares(as_context, 1)) @ clusters / (as_word.sum(axis=0) @ clusters)
        if self.senses < self.dim:
            np.put_along_axis(vectors, np.argpartition(vectors, -self.senses)[:, : -self.senses], 0, axis=1)
        return Embedding(corpus.words(self.min_count), _shares(vectors, 1), comparison="jensen-shannon")

    def fit(self, corpus: Corpus, context: Context) -> tuple[Array, Array]:
        """Each word's expected topic counts with the priors added, as a document and as a context."""
        from harness.runtime.threads import in_threads

        from ..core import sampling, simd, topics
        from ..core.cooccurrence import Cooccurrences
        from ..core.training import run_units

        keep, size = (
            sampling.survival(corpus.counts(self.min_count), self.sample),
            max(2, round(self.dim * 4 / 3)),
        )
        counts = Cooccurrences.count(
            corpus, self.min_count, np.ones(self.window), self.memory_mb, context.threads
        )
        random = np.random.default_rng([context.seed, 0])
        as_word, as_context = (simd.uniform(len(keep), size, 1, 2, [context.seed, side]) for side in (1, 2))
        # Each topic starts from one fairly frequent word, which spares the slow breaking of symmetry.
        seeds = random.choice(min(len(keep), 10 * size), size, replace=len(keep) < size)
        as_word[seeds, np.arange(size)] = 100 * size
        mixes, emissions, gains = (simd.padded(len(keep), size) for _ in range(3))

        def half_step(counted: Array, own: Array, others: Array, prior: float, hurry: bool) -> Array:
            def expect(stripe: int) -> Array:  # stripes share no row, so threads never meet
                tiles = (counts.tile(stripe, other) for other in range(counts.stripes))
                return np.sum([topics.expect(cells, keep, own, others, gains) for cells in tiles], axis=0)

            mixes[:, :size], emissions[:, :size] = (
                _shares(as_word[:, :size], 1),
                _shares(as_context[:, :size], 0),
            )
            gains[:] = 0
            loss = np.sum(in_threads(expect, range(counts.stripes), context.threads), axis=0)
            for rows in np.array_split(np.arange(len(keep)), 1 + len(keep) // 256):
                new = gains[rows] * own[rows] + prior
                counted[rows] = new * (new / counted[rows]) ** np.float32(OVERSHOOT) if hurry else new
            return loss

        def iterate(unit: int, thread: int) -> tuple[float, float]:
            hurry = 2 <= unit < self.iterations - 1
            half_step(as_context, emissions, mixes, BETA, hurry)
            loss, weight = half_step(as_word, mixes, emissions, ALPHA / size, hurry)
            return loss, weight

        run_units(self.name, self.iterations, iterate, [as_word, as_context], context, threads=1)
        return as_word[:, :size], as_context[:, :size]


def _shares(counts: Array, axis: int) -> Array:
    return counts / counts.sum(axis=axis, keepdims=True, dtype=np.float64).astype(np.float32)


def merge_topics(as_context: Array, count: int) -> Array:
    """A 0/1 matrix of topics by clusters, from average linkage on the Jensen-Shannon distance."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    lumped = np.vstack([as_context[:COMPARED_CONTEXTS], as_context[COMPARED_CONTEXTS:].sum(axis=0) + BETA])
    topics = _shares(lumped, 0).T.copy()

    def entropy(rows: Array) -> Array:
        return -np.einsum("ij,ij->i", rows, np.log(rows))

    own = entropy(topics)
    divergences = [
        entropy((row + topics[i + 1 :]) / 2) - (own[i] + own[i + 1 :]) / 2 for i, row in enumerate(topics)
    ]
    clusters = cut_tree(linkage(np.sqrt(np.maximum(np.concatenate(divergences), 0)), "average"), count)
    return (clusters == np.arange(count)).astype(np.float32)
