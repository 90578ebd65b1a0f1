import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from harness import HarnessError, registry
from harness.corpus import Corpus
from harness.embedding import Pole, Vocabulary
from harness.lexicons.concepts import Lexicon
from harness.method import Context
from harness.methods import BiImp, BiImpGender, Gensim, UniImpWord2Vec, Word2Vec
from harness.methods.core import imparting, matrices, sampling, skipgram, training
from harness.methods.core.replicas import Replica, merge, replicated
from harness.methods.core.sigmoid import sigmoid
from harness.methods.core.teaching import pair_at_random

SMALL = {"dim": 16, "epochs": 10, "sample": 1e-3}


def state(seed=0):
    return np.random.SeedSequence(seed).generate_state(2, np.uint64)


@pytest.fixture(scope="module")
def corpus(lee):
    return Corpus.find([str(lee)])


@pytest.mark.parametrize(
    ("dim", "window", "negative", "vocabulary"),
    [(5, 2, 1, 99), (70, 8, 15, 99), (130, 20, 4, 99), (9, 3, 5, 1)],
)
def test_the_expected_update_is_skipgrams_gradient(dim, window, negative, vocabulary):
    """With few words, a noise word is often the true context, which must then be skipped."""
    random, size, rate, repeats = np.random.default_rng(0), 7, 1e-5, 1500
    start = [matrices.uniform(size, dim, -1.5 / dim**0.5, 1.5 / dim**0.5, [side]) for side in (0, 1)]
    start[0][:, 0], start[1][:, 0] = 1.2, -1.2  # noise scores are low, as after training
    counts, shape = (
        random.integers(1, 50, size),
        skipgram.RoundShape.of(window, negative, np.ones(vocabulary)),
    )
    text = sampling.windows(
        random.integers(-1, size, 90).astype(np.int32),
        np.ones(size, np.float32),
        window,
        shape.contexts,
        state(),
    )

    (words, contexts), expected = start, np.zeros((2, *start[0].shape))
    for centre, first, stop in text[1]:
        for at in set(range(first, stop)) - {centre}:
            word, near = text[0][centre], text[0][at]
            errors = -negative * counts**0.75 / (counts**0.75).sum() * expit(contexts @ words[word])
            errors[near] = 1 - expit(contexts[near] @ words[word])
            expected[0, word] += errors @ contexts
            expected[1] += np.outer(errors, words[word])

    found, nothing = np.zeros_like(expected), imparting.Imparting.of({}, Vocabulary("abcdefg"), 0)
    for seed in range(repeats):
        moved = [matrix.copy() for matrix in start]
        skipgram.train(
            *moved,
            Replica.of(moved[1], 1),
            *text,
            sampling.noise_table(counts),
            shape,
            nothing,
            (rate, rate),
            state(seed),
        )
        found += (np.array(moved) - start) / rate / repeats
    assert np.linalg.norm(found - expected) < 0.03 * np.linalg.norm(expected)


@given(st.lists(st.integers(-1, 0), max_size=60), st.integers(1, 12), st.integers(1, 16))
def test_windows_stay_within_their_line_and_split_without_loss(marks, window, most):
    lines = np.cumsum(np.array(marks, int) < 0)
    ids = np.where(np.array(marks, int) < 0, -1, np.arange(len(marks))).astype(np.int32)

    def pairs(most):
        tokens, spans = sampling.windows(ids, np.ones(len(ids), np.float32), window, most, state())
        assert all(0 < len(set(range(first, stop)) - {centre}) <= most for centre, first, stop in spans)
        return [
            (tokens[centre], tokens[at])
            for centre, first, stop in spans
            for at in range(first, stop)
            if at != centre
        ]

    found = pairs(most)
    assert found == pairs(2 * window)
    assert all(lines[a] == lines[b] and abs(a - b) <= window for a, b in found)
    assert {(a, a + 1) for a in range(len(ids) - 1) if min(ids[a : a + 2]) >= 0} <= set(found)


def test_noise_and_subsampling_follow_word2vec():
    counts, random = np.array([9000, 900, 90, 9, 1]), state()
    table = sampling.noise_table(counts)
    drawn = Counter(sampling.draw(table, random) for _ in range(50_000))
    assert [drawn[word] / 50_000 for word in range(5)] == pytest.approx(
        counts**0.75 / (counts**0.75).sum(), abs=3e-4
    )
    tokens, _ = sampling.windows(
        np.zeros(100_000, np.int32), sampling.keep_probabilities(counts, 0.009), 1, 2, random
    )
    assert len(tokens) == pytest.approx(100_000 * (0.1 + 0.01), rel=0.03)


def test_the_sigmoid_is_close():
    points = np.linspace(-6, 6, 50, dtype=np.float32)
    assert [sigmoid(x) for x in points] == pytest.approx(expit(points), rel=2e-3)


@given(st.floats(-1.9, 3), st.sampled_from([1, -1]))
def test_the_push_descends_the_penalty_on_both_poles(value, sign):
    def penalty(x):
        return math.exp(-2 * x) / 2 if x < 0.5 else 1 / (4 * math.e * x)

    value *= sign
    slope = (penalty(sign * (value + 1e-6)) - penalty(sign * (value - 1e-6))) / 2e-6
    assert (imparting.pushed(value, sign, 1e-6, 3) - value) / 3e-6 == pytest.approx(-slope, rel=1e-3)


def test_replicas_lose_no_update():
    shared, replicas = matrices.zeros(3, 4), []
    with replicated(shared, 2, replicas):
        replicas[0].rows[:] += 1
        replicas[1].rows[:] += 2
        merge(shared, *replicas[1][:2], 0)
        assert shared[:, 0].tolist() == [2, 0, 0]
    assert (shared == 3).all()


def test_quality_is_gensims_on_one_thread_and_on_several(values, monkeypatch):
    """The threads take turns instead of racing. Each still keeps its own copy of the frequent rows."""

    def in_turns(name, units, work, state, context, **options):
        def on_next_thread(unit, _):
            return work(unit, unit % context.threads)

        run_units(name, units, on_next_thread, state, context, threads=1, **options)

    run_units = training.run_units
    monkeypatch.setattr(training, "run_units", in_turns)
    corpus, task = Corpus.find(["starter"]), registry.tasks()["similarity/starter-ws"]
    settings = {"dim": 32, "epochs": 10, "window": 5, "negative": 5, "sample": 1e-3}
    peer = values(Gensim(**settings).train(corpus, Context()), task)["spearman"]
    assert peer > 25
    for threads in 1, 2, 6:
        ours = values(Word2Vec(**settings).train(corpus, Context(threads=threads)), task)["spearman"]
        assert ours > peer - 5, threads


def test_no_imparting_is_word2vec_exactly_and_seeds_differ(corpus):
    plain = Word2Vec(**SMALL).train(corpus, Context()).vectors
    assert np.array_equal(BiImp(**SMALL, k=0, concepts="starter").train(corpus, Context()).vectors, plain)
    assert not np.array_equal(Word2Vec(**SMALL).train(corpus, Context(seed=2)).vectors, plain)


@pytest.mark.parametrize(
    ("method", "signs"), [(BiImp, {1, -1}), (UniImpWord2Vec, {1}), (BiImpGender, {1, -1})]
)
def test_taught_words_move_to_their_pole(corpus, method, signs):
    own = {"concepts": "starter"} if "concepts" in method.model_fields else {}
    embedding = method(**SMALL, **own, k=1).train(corpus, Context())
    assert {pole.sign for pole in embedding.labels} == signs
    for (dim, sign), concept in embedding.labels.items():
        assert sign * embedding.vectors[embedding.words.known(concept.words), dim].mean() > 0.3


def test_own_concepts_are_taught_whole_with_opposites_on_one_dimension(corpus, write):
    path = write(
        "c.tsv", "place\tSydney Australia\ngood\tgood best nice\nbad\tbad worst\nnone\tzzz\ngood <-> bad"
    )
    embedding = BiImp(**SMALL, concepts=str(path)).train(corpus, context := Context())
    assert {pole: concept.name for pole, concept in embedding.labels.items()} == {
        Pole(0, 1): "good",
        Pole(0, -1): "bad",
        Pole(1, 1): "place",
    }
    assert embedding.holdout is False and {"sydney", "australia"} <= embedding.taught
    assert all(
        part in " ".join(context.notes)
        for part in ("3 concepts for 32 poles", "holdout is off", "vocabulary: none")
    )


@given(st.integers(0, 1000))
def test_paired_concepts_share_no_word(seed):
    random = np.random.default_rng(seed)
    groups = {f"c{index}": random.choice(60, 4).tolist() for index in range(20)}
    pairs = pair_at_random(Lexicon(groups), 10, seed)
    assert sorted(name for pair in pairs for name in pair) == sorted(groups)
    assert all(set(groups[first]).isdisjoint(groups[second]) for first, second in pairs)


@pytest.mark.parametrize("size", [1, 2, 5, 25, 40])
@pytest.mark.parametrize(("dim", "window", "negative"), [(1, 1, 1), (300, 8, 15), (7, 100, 200)])
def test_training_is_stable_on_tiny_vocabularies(write, size, dim, window, negative):
    text = " ".join(f"w{word}" for word in np.random.default_rng(0).integers(size, size=40_000 // window))
    method = Word2Vec(dim=dim, window=window, negative=negative, sample=0, min_count=1)
    assert method.train(Corpus.find([str(write("tiny.txt", text))]), Context(threads=2)).norms.max() < 10


def test_a_corpus_without_pairs_is_an_error(write):
    with pytest.raises(HarnessError, match="nothing to learn"):
        Word2Vec().train(Corpus.find([str(write("list.txt", "one\ntwo\n" * 50))]), Context())
