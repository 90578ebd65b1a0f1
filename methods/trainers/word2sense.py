"""Word2Sense: words as sparse distributions over senses."""

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Embedding
from harness.method import Context, Range
from harness.runtime.threads import in_threads

from ..core.cooccurrence import CountingTrainer

ALPHA, BETA = 0.1, 0.001  # the Dirichlet priors: in total over topics, and for each context
OVERRELAXATION = 0.85  # each step of EM goes on by this share of itself, nearly halving their number
COMPARED_CONTEXTS = 10_000  # the most frequent ones tell how far apart two topics are
BLOCK = 256  # rows


class Word2Sense(CountingTrainer):
    """LDA on each word's contexts, fitted by EM. Words are compared by Jensen-Shannon divergence."""

    name = "word2sense"
    citation = "Panigrahi, Simhadri & Bhattacharyya 2019"
    same_on_any_threads = True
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
        topic_chances = _normalised(as_word, axis=1) + _normalised(as_context, axis=1)
        cluster_sizes = as_word.sum(axis=0) @ clusters
        vectors = topic_chances @ clusters / cluster_sizes
        if self.senses < self.dim:
            weakest = np.argpartition(vectors, -self.senses)[:, : -self.senses]
            np.put_along_axis(vectors, weakest, 0, axis=1)
        return Embedding(
            corpus.words(self.min_count), _normalised(vectors, axis=1), comparison="jensen-shannon"
        )

    def fit(self, corpus: Corpus, context: Context) -> tuple[Array, Array]:
        """Each word's expected topic counts with the priors added, as a document and as a context."""
        from ..core import matrices, sampling
        from ..core.training import run_units
        from .word2sense_solver import e_step

        keep = sampling.keep_probabilities(corpus.counts(self.min_count), self.sample)
        counts = self.cooccurrences(corpus, np.ones(self.window), context.threads)
        words = len(keep)
        topics = max(2, round(self.dim * 4 / 3))
        as_word, as_context = _initial_counts(words, topics, context.seed)
        topic_given_word = matrices.zeros(words, topics)
        context_given_topic = matrices.zeros(words, topics)
        gains = matrices.zeros(words, topics)

        def half_step(counted: Array, own: Array, others: Array, prior: float, overrelax: bool) -> Array:
            def on_stripe(stripe: int) -> Array:  # stripes share no row, so threads never meet
                tiles = (counts.tile(stripe, other) for other in range(counts.stripes))
                return np.sum([e_step(cells, keep, own, others, gains) for cells in tiles], axis=0)

            topic_given_word[:, :topics] = _normalised(as_word[:, :topics], axis=1)
            context_given_topic[:, :topics] = _normalised(as_context[:, :topics], axis=0)
            gains[:] = 0
            loss = np.sum(in_threads(on_stripe, range(counts.stripes), context.threads), axis=0)
            _m_step(counted, own, gains, prior, overrelax)
            return loss

        def iterate(unit: int) -> tuple[float, float]:
            overrelax = 2 <= unit < self.iterations - 1
            half_step(as_context, context_given_topic, topic_given_word, BETA, overrelax)
            loss, weight = half_step(
                as_word, topic_given_word, context_given_topic, ALPHA / topics, overrelax
            )
            return loss, weight

        run_units(self.name, self.iterations, iterate, [as_word, as_context], context)
        return as_word[:, :topics], as_context[:, :topics]


def _initial_counts(words: int, topics: int, seed: int) -> tuple[Array, Array]:
    """Each topic starts from one fairly frequent word, which spares the slow breaking of symmetry."""
    from ..core import matrices

    as_word = matrices.uniform(words, topics, 1, 2, [seed, 1])
    as_context = matrices.uniform(words, topics, 1, 2, [seed, 2])
    random = np.random.default_rng([seed, 0])
    first_words = random.choice(min(words, 10 * topics), topics, replace=words < topics)
    as_word[first_words, np.arange(topics)] = 100 * topics
    return as_word, as_context


def _m_step(counted: Array, own: Array, gains: Array, prior: float, overrelax: bool) -> None:
    """Replace `counted` by the new expected counts, in blocks that stay in the processor's cache."""
    for start in range(0, len(counted), BLOCK):
        rows = slice(start, start + BLOCK)
        new = gains[rows] * own[rows] + prior
        if overrelax:
            new *= (new / counted[rows]) ** np.float32(OVERRELAXATION)
        counted[rows] = new


def _normalised(counts: Array, axis: int) -> Array:
    return counts / counts.sum(axis=axis, keepdims=True, dtype=np.float64).astype(np.float32)


def merge_topics(as_context: Array, count: int) -> Array:
    """A 0/1 matrix of topics by clusters, from average linkage on the Jensen-Shannon distance."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    lumped = np.vstack([as_context[:COMPARED_CONTEXTS], as_context[COMPARED_CONTEXTS:].sum(axis=0) + BETA])
    topics = _normalised(lumped, axis=0).T.copy()

    def entropy(rows: Array) -> Array:
        return -np.einsum("ij,ij->i", rows, np.log(rows))

    own = entropy(topics)
    divergences = [
        entropy((row + topics[i + 1 :]) / 2) - (own[i] + own[i + 1 :]) / 2 for i, row in enumerate(topics)
    ]
    distances = np.sqrt(np.maximum(np.concatenate(divergences), 0))
    clusters = cut_tree(linkage(distances, "average"), count)
    return (clusters == np.arange(count)).astype(np.float32)
