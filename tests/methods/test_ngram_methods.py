"""fasttext, subwords and blend."""

from collections import Counter

import numpy as np
import pytest
from gensim.models import FastText as GensimFastText
from gensim.models.fasttext_inner import compute_ngrams
from sklearn.kernel_ridge import KernelRidge

import harness
from harness import InputError
from harness.corpus import Corpus
from harness.embedding import Concept, Embedding, Pole, unit_rows
from harness.method import Context
from harness.methods import Blend, FastText, FitSubwords, Word2Vec
from harness.methods.core import training
from harness.methods.core.ngrams import NgramGroups
from harness.methods.trainers.fasttext_solver import SubwordSkipGram
from harness.methods.transforms import subwords_solver

TOPICS, STEMS = 6, 8
SUFFIXES = "", "ing", "ed", "er", "s"
UNSEEN_SUFFIX = "ness"


@pytest.fixture(scope="module")
def stems():
    """A row for each topic."""
    letters = np.random.default_rng(0).choice(list("bcdfgklmnprtaeiou"), (TOPICS, STEMS, 6))
    return [["".join(stem) for stem in topic] for topic in letters]


@pytest.fixture(scope="module")
def lines(stems):
    random = np.random.default_rng(1)
    return [
        [random.choice(stems[topic]) + random.choice(SUFFIXES) for _ in range(8)]
        for topic in random.integers(TOPICS, size=1000)
    ]


@pytest.fixture(scope="module")
def corpus(lines, tmp_path_factory):
    path = tmp_path_factory.mktemp("inflected") / "text.txt"
    path.write_text("\n".join(map(" ".join, lines)))
    return Corpus.find([str(path)])


def unseen_words_in_their_topic(vectors, stems):
    centres = unit_rows(np.array([np.mean([vectors[stem] for stem in topic], axis=0) for topic in stems]))
    unseen = np.array([[vectors[stem + UNSEEN_SUFFIX] for stem in topic] for topic in stems])
    return ((unseen @ centres.T).argmax(axis=2) == np.arange(TOPICS)[:, None]).mean()


def ngram_counts(words):
    """A row for each word and a column for each n-gram, by gensim's list of them."""
    counters = [Counter(compute_ngrams(word, 3, 6)) for word in words]
    ngrams = sorted(set().union(*counters))
    return np.array([[counter[ngram] for ngram in ngrams] for counter in counters], float)


@pytest.mark.parametrize("method", ["fasttext", "word2vec+subwords", "blend"])
def test_unseen_words_find_their_topic_as_with_gensims_fasttext(method, lines, stems):
    peer = GensimFastText(lines, vector_size=16, sg=1, sample=0, epochs=2, bucket=50_000, workers=1).wv
    ours = harness.train(lines, method, dim=16, sample=0, epochs=2, quiet=True)
    assert stems[0][0] + UNSEEN_SUFFIX not in ours
    assert unseen_words_in_their_topic(ours, stems) >= unseen_words_in_their_topic(peer, stems) - 0.03 > 0.8


def test_groups_keep_what_each_pair_of_words_shares():
    words = ["banana", "bananas", "ananas", "häuser", "hauser", "a", "日本語"]
    groups, counts = NgramGroups.of(words, 3, 6), ngram_counts(words)
    assert len(groups.sizes) < len(groups.keys) == counts.shape[1]
    assert np.allclose((groups.counts @ groups.owners()).toarray(), counts @ counts.T)


def test_a_small_change_is_shared_as_in_fasttext(corpus):
    """There each row of a word gets all of its gradient, and a word is the mean of its rows."""
    method, words = FastText(dim=40, epochs=1), corpus.words(5)
    run = SubwordSkipGram(method.batches(corpus, Context()), 5, NgramGroups.of(words, 3, 6), 1)
    before = run.words.copy()
    change = np.random.default_rng(0).normal(0, 200, (len(words), 40))
    run._change[:] = 0
    run._change[:, :40] = change
    run._share_out(np.zeros(len(words)))
    run._compose(slice(0, len(words)))
    rows = np.hstack([np.eye(len(words)), ngram_counts(words)])
    expected = rows @ (rows.T @ change) / rows.sum(axis=1, keepdims=True)
    assert np.allclose((run.words - before)[:, :40], expected, atol=1)
    assert not run.words[:, 40:].any()


def test_fasttext_stays_stable_where_all_words_share_most_ngrams(write):
    ids = np.random.default_rng(0).integers(30, size=(3000, 6)) + 30 * (np.arange(3000) % 10)[:, None]
    text = "\n".join(" ".join(f"warehouseitem{each:03}" for each in line) for line in ids)
    method, context = FastText(dim=16, sample=0, epochs=10), Context()
    embedding = method.train(Corpus.find([str(write("items.txt", text))]), context)
    assert context.curve[-1] < 0.7 * method.starting_loss() and not any("limit" in n for n in context.notes)
    assert np.abs(embedding.vectors).max() < 4


def test_the_fit_is_scikit_learns_kernel_ridge(corpus, monkeypatch):
    monkeypatch.setattr(subwords_solver, "TOLERANCE", 1e-6)
    random, words = np.random.default_rng(0), corpus.words(5)
    targets = random.normal(size=(len(words), 70)).astype(np.float32)
    variances = random.uniform(0.5, 1.5, len(words)).astype(np.float32)
    groups = NgramGroups.of(words, 3, 6)
    table, residuals = subwords_solver.fit_ngrams(groups, targets, variances, threads=2)

    counts = ngram_counts(words)
    design = counts / np.sqrt(counts.sum(axis=1, keepdims=True))
    fitted = KernelRidge().fit(design, targets, sample_weight=1 / variances).predict(design)
    assert np.allclose(targets - residuals, fitted, atol=1e-3)
    composed = groups.subwords(table, np.zeros(70)).compose(words)
    assert np.allclose(unit_rows(composed), unit_rows(fitted), atol=1e-3)


def test_shrinking_mends_noisy_words_and_keeps_lengths_labels_and_zeros(stems):
    random = np.random.default_rng(0)
    words = [stem + suffix for suffix in SUFFIXES for topic in stems for stem in topic]
    truth = np.tile(unit_rows(random.normal(size=(TOPICS * STEMS, 30))), (len(SUFFIXES), 1))
    noisy = truth + random.normal(0, 0.2, truth.shape)
    noisy[7] = 0
    before = Embedding(words, noisy, {Pole(0, 1): Concept("first", (words[0],))})
    after = FitSubwords().apply(before, Context())
    assert (after.unit() * truth).sum(axis=1).mean() > (before.unit() * truth).sum(axis=1).mean() + 0.05
    assert np.allclose(after.norms, before.norms, atol=1e-5) and after.labels == before.labels
    assert np.array_equal(FitSubwords(shrink=0).apply(before, Context()).vectors, before.vectors)


def test_senseless_ngrams_are_refused(noise):
    with pytest.raises(InputError, match="min_n=7 is above max_n=6"):
        harness.train([["a", "b"]], "fasttext", min_n=7)
    with pytest.raises(InputError, match="no word is long enough"):
        FitSubwords(min_n=6).apply(noise(["a", "b", "c"]), Context())


def test_blend_keeps_the_cosines_of_its_two_models(corpus):
    method = Blend(dim=16, sample=0, epochs=2, shrink=0)
    joined = np.hstack([model.train(corpus, Context()).unit() for model in method._models(2)])
    joined = unit_rows(joined - joined.mean(axis=0))
    blended = method.train(corpus, Context()).unit()
    assert np.corrcoef((joined @ joined.T).flat, (blended @ blended.T).flat)[0, 1] > 0.95


def test_blend_resumes_in_its_second_model_and_leaves_no_checkpoint(corpus, tmp_path, monkeypatch):
    def save_and_stop(run, path):
        save(run, path)
        if run.name != Word2Vec.name:
            raise KeyboardInterrupt

    method, save = Blend(dim=16, sample=0, epochs=2), training._Run.save
    monkeypatch.setattr(training._Run, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        method.train(corpus, Context(checkpoint=tmp_path / "state", checkpoint_seconds=0))
    assert len(list(tmp_path.iterdir())) == 2
    resumed = method.train(corpus, context := Context(checkpoint=tmp_path / "state"))
    assert context.resumed_seconds > 0 and not list(tmp_path.iterdir())
    assert np.array_equal(resumed.vectors, method.train(corpus, Context()).vectors)
