import math
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from harness import HarnessError, registry
from harness.corpus import Corpus
from harness.embedding import Pole, unit_rows
from harness.lexicons.concepts import Lexicon
from harness.method import Context
from harness.methods import BiImp, BiImpGender, Gensim, UniImpWord2Vec, Word2Vec
from harness.methods.core import imparting, sampling
from harness.methods.core.sigmoid import sigmoid
from harness.methods.core.teaching import pair_at_random
from harness.methods.trainers.word2vec import automatic_epochs

SMALL = {"dim": 16, "epochs": 10, "sample": 1e-3}


def state(seed=0):
    return np.random.SeedSequence(seed).generate_state(2, np.uint64)


@pytest.fixture(scope="module")
def corpus(lee):
    return Corpus.find([str(lee)])


def test_noise_and_subsampling_follow_word2vec():
    counts, random = np.array([9000, 900, 90, 9, 1]), state()
    for exponent in 0.75, 0, -0.5:
        table = sampling.alias_table(sampling.noise_chances(counts, exponent))
        drawn = Counter(sampling.draw(table, random) for _ in range(50_000))
        assert [drawn[word] / 50_000 for word in range(5)] == pytest.approx(
            counts ** float(exponent) / (counts ** float(exponent)).sum(), abs=3e-4
        )
    keep = sampling.keep_probabilities(counts, 0.009)
    tokens, _ = sampling.windows(np.zeros(100_000, np.int32), keep, 1, random)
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


def test_quality_on_prose_is_gensims(values):
    corpus, task = Corpus.find(["starter"]), registry.tasks()["similarity/starter-ws"]
    settings = {"dim": 32, "epochs": 10, "window": 4, "negative": 2, "sample": 1e-3}
    peer = values(Gensim(**settings).train(corpus, Context()), task)["spearman"]
    assert peer > 25
    assert values(Word2Vec(**settings).train(corpus, Context()), task)["spearman"] > peer - 5


def baskets(size, lines, shops=1):
    """Item `c3s0i7` is of category 3 in shop 0. Shops share no item, and follow one another in the file."""
    random, zipf = np.random.default_rng(0), 1 / np.arange(1, 1 + 200 // shops)
    shape = lines, size
    kinds = np.where(
        random.random(shape) < 0.8, random.integers(10, size=(lines, 1)), random.integers(10, size=shape)
    )
    items = random.choice(len(zipf), shape, p=zipf / zipf.sum())
    for shop, *line in zip(
        np.sort(random.integers(shops, size=lines)).tolist(), kinds.tolist(), items.tolist(), strict=True
    ):
        yield [f"c{kind}s{shop}i{item}" for kind, item in zip(*line, strict=True)]


SHAPES = {
    "pairs": (lambda: baskets(2, 100_000), {}),
    "rare noise words": (lambda: baskets(4, 15_000), {"ns_exponent": -0.5}),
    "a high rate": (lambda: baskets(4, 15_000), {"learning_rate": 0.2}),
    "separate communities": (lambda: baskets(6, 12_000, shops=8), {}),
    "repeated items": (lambda: (np.repeat(line, 4) for line in baskets(4, 5_000)), {}),
    "one dominant token": (
        lambda: ([f"{item} pad pad" for item in line] for line in baskets(6, 5_000)),
        {"sample": 0},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_items_find_their_category_as_with_gensim(write, shape):
    lines, changed = SHAPES[shape]
    corpus = Corpus.find([str(write("baskets.txt", "\n".join(map(" ".join, lines()))))])
    settings = {"dim": 32, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5} | changed

    def purity(kind):
        embedding = kind(**settings).train(corpus, Context())
        rows, own = unit_rows(embedding.vectors), np.array([word[:4] for word in embedding.words])
        return 100 * np.mean(own[np.argsort(rows @ rows.T)[:, -6:-1]] == own[:, None])

    ours, peer = purity(partial(Word2Vec, centre=False)), purity(Gensim)
    assert ours > max(peer - 2, 25)  # chance is at most 10


def test_centring_is_all_that_follows_training_and_keeps_each_poles_order(corpus):
    settings = SMALL | {"concepts": "starter"}
    raw = BiImp(**settings, centre=False).train(corpus, plain := Context()).vectors
    centred = BiImp(**settings).train(corpus, context := Context()).vectors
    assert np.allclose(centred, raw - raw.mean(axis=0), atol=1e-5) and np.abs(raw.mean(axis=0)).max() > 0.1
    assert np.array_equal(np.argsort(centred, axis=0, stable=True), np.argsort(raw, axis=0, stable=True))
    assert ["mean vector" in " ".join(each.notes) for each in (plain, context)] == [False, True]


def test_a_single_short_line_trains(write):
    corpus = Corpus.find([str(write("line.txt", "a b c"))])
    assert len(Word2Vec(dim=4, sample=0, min_count=1, epochs=1).train(corpus, Context()).words) == 3


def test_a_run_says_when_coordinates_reach_their_limit(corpus):
    for k, is_noted in (1, False), (300, True):
        BiImp(**SMALL, concepts="starter", k=k).train(corpus, context := Context())
        assert ("reached their limit" in " ".join(context.notes)) == is_noted


def test_the_exponent_reaches_both_trainers(corpus):
    for kind in Word2Vec, Gensim:
        usual, even = (kind(dim=8, epochs=1, ns_exponent=each).train(corpus, Context()) for each in (0.75, 0))
        assert not np.array_equal(usual.vectors, even.vectors)


def test_automatic_epochs_fall_as_the_corpus_grows_and_are_reported(corpus):
    epochs = [automatic_epochs(10**power) for power in range(2, 12)]
    assert epochs == sorted(epochs, reverse=True) and epochs[0] > epochs[-1] >= 3
    chosen, settings = automatic_epochs(corpus.counts().sum()), {"dim": 4, "window": 1, "negative": 1}
    automatic = Word2Vec(**settings).train(corpus, context := Context())
    assert np.array_equal(
        automatic.vectors, Word2Vec(**settings, epochs=chosen).train(corpus, Context()).vectors
    )
    assert f"{chosen} epochs" in context.notes[0]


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
    method = Word2Vec(dim=dim, window=window, negative=negative, sample=0, min_count=1, epochs=3)
    assert method.train(Corpus.find([str(write("tiny.txt", text))]), Context(threads=2)).norms.max() < 10


def test_a_corpus_without_pairs_is_an_error(write):
    with pytest.raises(HarnessError, match="nothing to learn"):
        Word2Vec().train(Corpus.find([str(write("list.txt", "one\ntwo\n" * 50))]), Context())
