from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import jensenshannon
from scipy.special import expit

from harness import HarnessError
from harness.corpus import Corpus
from harness.embedding import Concept, Pole
from harness.method import Context
from harness.methods import Glove, Oiwe, UniImp, Word2Sense, Word2Vec
from harness.methods.core import checkpoint, cooccurrence, matrices, sampling, training
from harness.methods.core.batches import Batch, tile_of
from harness.methods.core.cooccurrence import CELL, Cooccurrences
from harness.methods.core.groups import grouped
from harness.methods.core.imparting import Imparting, push
from harness.methods.core.stripes import Stripes
from harness.methods.core.wavefront import Wavefront
from harness.methods.trainers import glove_solver, oiwe_solver
from harness.methods.trainers.oiwe import fill_zero_rows
from harness.methods.trainers.word2sense_solver import e_step
from harness.tokens.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Each line mostly keeps to one of four topics, whose words start with its letter."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("planted") / "text"
    mixes = (
        np.where(random.random(30) < 0.85, letter, random.choice([*"abcd"], 30))
        for letter in random.choice([*"abcd"], 4000)
    )
    lines = (" ".join(f"{letter}{random.integers(100)}" for letter in mix) for mix in mixes)
    path.write_text("\n".join(lines))
    return Corpus.find([str(path)])


@pytest.mark.parametrize("memory_mb", [1, 100])
def test_counts_equal_a_slow_count_whether_or_not_the_text_fits_in_memory(lee, memory_mb):
    corpus, expected = Corpus.find([str(lee)]), Counter()
    assert (len(corpus) * cooccurrence.BYTES_PER_TOKEN > memory_mb << 20) == (memory_mb == 1)
    ids, size = corpus.ids(0, len(corpus)), len(corpus.counts(2))
    for line in np.split(ids, np.flatnonzero(ids < 0)):
        known = [word for word in line.tolist() if 0 <= word < size]
        for distance in 1, 2, 3:
            for pair in zip(known, known[distance:], strict=False):
                expected[pair] += 1 / distance
                expected[pair[::-1]] += 1 / distance
    counts = Cooccurrences.count(corpus, 2, 1 / np.arange(1, 4), memory_mb, 2)
    cells = np.concatenate([counts.tile(a, b) for a in range(counts.stripes) for b in range(counts.stripes)])
    assert counts.stripes > 1 and len(cells) == len(expected)
    assert np.array_equal(
        counts.cells_by_row(size), np.bincount([row for row, _ in expected], minlength=size)
    )
    assert np.allclose(
        cells["count"], [expected[row, column] for row, column, _ in cells.tolist()], rtol=1e-5
    )


def test_the_glove_step_equals_a_slow_one():
    random, k, decays, rate, rate_scale = np.random.default_rng(0), 0.3, np.tile([0, 0.1, 0.02], 2), 0.4, 0.7
    cells = np.array([(*random.integers(3, size=2), random.uniform(0.2, 20)) for _ in range(200)], CELL)
    vectors, state = matrices.uniform(6, 5, -0.5, 0.5, [0]), np.ones(6, glove_solver.ROW)
    state["bias"], state["decay"] = 0, decays
    slow, squares, bias, bias_squares = vectors.astype(float), np.ones(6), np.zeros(6), np.ones(6)
    for i, j, count in cells.tolist():
        rows, weight = [i, 3 + j], min(1, (count / 10) ** 0.75)
        rates, others = rate_scale * rate / np.sqrt(squares[rows]), slow[rows[::-1]]
        error = weight * (slow[i] @ slow[3 + j] + bias[rows].sum() - np.log(count))
        damped = error / (1 + weight * rates @ (others**2).sum(axis=1))
        slow[rows] -= rates[:, None] * (damped * others + decays[rows, None] * slow[rows])
        for row, own_rate in zip(rows, rates, strict=True):
            slow[row, 2] -= (row % 3 == 1) * own_rate * weight * k * push(-slow[row, 2])
        squares[rows] += ((rate * error * others[:, :5]) ** 2).mean(axis=1)
        bias[rows] -= rate_scale * damped / np.sqrt(bias_squares[rows])
        bias_squares[rows] += error**2
    imparting = Imparting.of({Pole(2, -1): Concept("c", ("b",))}, Vocabulary("abc"), k)
    glove_solver.train(
        vectors, state, cells, *glove_solver.weights_and_logs(cells, 10), imparting, 5, rate, rate_scale
    )
    assert np.allclose(vectors, slow, atol=1e-4) and np.allclose(state["bias"], bias, atol=1e-4)


def test_glove_goes_as_low_as_lbfgs_on_its_objective(planted, monkeypatch):
    def keep_state(name, units, work, state, *others, **options):
        kept.extend(state)
        run_units(name, units, work, state, *others, **options)

    kept, run_units, method = [], training.run_units, Glove(dim=3, window=2, epochs=300)
    monkeypatch.setattr(training, "run_units", keep_state)
    method.train(planted, Context())
    cells, counts = (
        Cooccurrences.count(planted, 5, 1 / np.arange(1, 3), 1024, 1).tile(0, 0),
        np.zeros((400, 400)),
    )
    counts[cells["row"], cells["column"]] = cells["count"]
    weights, logs = np.minimum(counts / 10, 1) ** 0.75, np.log(counts + (counts == 0))

    def objective(flat):
        (w, c), (b, d) = flat[:2400].reshape(2, 400, 3), flat[2400:].reshape(2, 400)
        residuals = w @ c.T + b[:, None] + d - logs
        errors, ridge = weights * residuals, method.decay * flat[:2400]
        gradients = np.append(errors @ c, errors.T @ w) + ridge, errors.sum(axis=1), errors.sum(axis=0)
        return ((errors * residuals).sum() + ridge @ flat[:2400]) / 2, np.concatenate(gradients)

    lowest = minimize(
        objective, np.random.default_rng(0).normal(0, 0.1, 3200), jac=True, method="L-BFGS-B"
    ).fun
    assert objective(np.append(kept[0][:, :3], kept[1]["bias"]))[0] == pytest.approx(lowest, rel=2e-3)


def test_uniimp_is_glove_with_taught_words_pushed_up(lee):
    corpus, settings = Corpus.find([str(lee)]), {"dim": 12, "epochs": 5}
    plain, taught = (
        Glove(**settings).train(corpus, Context()),
        UniImp(**settings, concepts="starter").train(corpus, Context()),
    )
    assert np.array_equal(UniImp(**settings, k=0).train(corpus, Context()).vectors, plain.vectors)
    for (dim, _), concept in taught.labels.items():
        rows = taught.words.known(concept.words)
        assert taught.vectors[rows, dim].mean() > plain.vectors[rows, dim].mean() + 0.2


@given(st.integers(0, 10_000))
def test_the_oiwe_step_equals_retrying_one_by_one(seed):
    random = np.random.default_rng(seed)
    row, direction = np.maximum(random.normal(size=32), 0).astype(np.float32), random.random(32, np.float32)
    gain = -(10 ** random.uniform(-1, 3))
    for attempt in range(10):
        expected = np.maximum(row + gain * 0.6**attempt * direction - 1e-8, 0)
        if ((row > 0) & (expected == 0)).sum() < 5:
            break
    found = oiwe_solver.step_size(
        row.ctypes.data, direction.ctypes.data, row.nbytes, np.float32(gain), row.ctypes.data
    )
    assert found == pytest.approx(gain * 0.6**attempt, rel=1e-5)


def test_oiwe_equals_a_slow_version():
    def step(row, direction, gain):
        for attempt in range(10):
            moved = np.maximum(slow[row] + gain * 0.6**attempt * direction - 1e-8, 0)
            if ((slow[row] > 0) & (moved == 0)).sum() < 5:
                break
        slow[row] = moved

    random, chances = np.random.default_rng(0), np.arange(9, 0, -1) / 45
    vectors, pairs = matrices.uniform(9, 40, 0, 0.2, [0]), random.integers(9, size=(50, 2), dtype=np.uint16)
    stripes = Stripes.deal(1, chances, chances, random)
    batch = Batch(stripes, pairs, np.array([0, 50]), np.array([[1, 2]], np.uint64))
    tile = tile_of(batch, np.array([0, 0]))
    groups, contexts = grouped(tile, oiwe_solver.GROUP_PAIRS)
    slow, rates = vectors.astype(float), np.full(9, 0.5)
    for word, first, size in groups:
        for near in contexts[first : first + size]:
            gradient, drawn = 0, sampling.draw(tile.noise_table, tile.state)
            for target, label in [(near, 1), (drawn, 0)][: 1 + (drawn != near)]:
                error = label - expit(slow[word] @ slow[target])
                gradient = gradient + error * slow[target]
                step(target, slow[word], 0.5 * error * rates[target])
                rates[target] *= 1 - 10 / 1e4
            step(word, gradient, 0.5 * rates[word])
            rates[word] *= 1 - 100 / 1e4
    found = np.full(9, 0.5)
    oiwe_solver.train(Wavefront.of(1, True), batch, oiwe_solver.Model(vectors, found, 1, 1e4), 0.5)
    assert np.allclose(vectors, slow, atol=1e-3) and np.allclose(found, rates) and (slow[:, :40] == 0).any()


def test_oiwe_points_a_zero_row_at_its_contexts_or_else_at_the_mean(write):
    corpus = Corpus.find([str(write("text", "a a a a a\nb b b b\nc c c\nc a x b b\ny\n"))])
    assert corpus.words() == ["a", "b", "c", "x", "y"]
    vectors = np.float32([[3, 0, 0], [0, 4, 0], [0, 0, 2], [0, 0, 0], [0, 0, 0]])
    fill_zero_rows(vectors, corpus, keep=np.float32([1, 0.5, 1, 1, 1]), window=1)
    assert np.allclose(vectors[3], 2 * np.array([3, 2, 0]) / 13**0.5)
    assert np.allclose(vectors[4], 2 * np.array([3, 4, 2]) / 29**0.5)


@pytest.mark.parametrize("method", [Glove(dim=16, epochs=80), Oiwe(dim=16)], ids=lambda method: method.name)
def test_words_that_meet_only_each_other_keep_a_direction(planted, write, method):
    pairs = write("pairs", "".join(f"left{index} right{index}\n" for index in range(20)) * 5)
    embedding = method.train(Corpus.find([str(next(iter(planted.files))), str(pairs)]), Context())
    assert len(embedding.words) == 440 and embedding.norms.all()


def test_the_expectation_step_equals_dense_algebra():
    random = np.random.default_rng(0)
    counts = random.integers(0, 4, (9, 9))
    cells = np.array([(i, j, counts[i, j]) for i, j in np.argwhere(counts)], CELL)
    own, others, gains = (
        matrices.uniform(9, 5, 0.1, 1, [0]),
        matrices.uniform(9, 5, 0.1, 1, [1]),
        matrices.zeros(9, 5),
    )
    keep = random.random(9, np.float32)
    loss, _ = e_step(cells, keep, own, others, gains)
    kept, chances = counts * np.outer(keep, keep), own @ others.T
    assert np.allclose(gains, kept / chances @ others, rtol=1e-4) and loss == pytest.approx(
        -(kept * np.log(chances)).sum(), rel=1e-4
    )


@pytest.mark.parametrize(
    "method",
    # With few non-negative dimensions, two topics often end up sharing theirs.
    [Glove(dim=8), Oiwe(dim=64, sample=0), Word2Sense(dim=6, sample=0, senses=3)],
    ids=lambda method: method.name,
)
def test_planted_topics_are_found(planted, method):
    embedding = method.train(planted, Context(threads=2))
    left, right = np.triu_indices(400, 1)
    letters = np.array([word[0] for word in embedding.words])
    alike, same = embedding.row_similarity(left, right), letters[left] == letters[right]
    assert np.percentile(alike[same], 5) > np.percentile(alike[~same], 95)
    assert method.name == "glove" or embedding.vectors.min() >= 0


def test_word2sense_gives_sparse_distributions_compared_by_divergence(planted):
    embedding = Word2Sense(dim=6, sample=0, senses=3).train(planted, context := Context())
    assert np.allclose(embedding.vectors.sum(axis=1), 1) and (embedding.vectors > 0).sum(axis=1).max() == 3
    assert embedding.row_similarity([0], [1]) == pytest.approx(
        -(jensenshannon(*embedding.vectors[:2]) ** 2), abs=1e-6
    )
    assert (np.diff(context.curve) < 1e-3).all()


@pytest.mark.parametrize(
    "method",
    [Word2Vec(dim=8), Glove(dim=8, epochs=4), Oiwe(dim=8, epochs=2), Word2Sense(dim=6, iterations=4)],
    ids=lambda method: method.name,
)
def test_a_resumed_run_equals_an_unbroken_one(planted, method, tmp_path, monkeypatch):
    def save_then_die(*given):
        save(*given)
        raise HarnessError("killed")

    save, unbroken = checkpoint.save, Context()
    expected = method.train(planted, unbroken).vectors
    with monkeypatch.context() as patch, pytest.raises(HarnessError, match="killed"):
        patch.setattr(checkpoint, "save", save_then_die)
        method.train(planted, Context(checkpoint=tmp_path / "state", checkpoint_seconds=0))
    resumed = Context(checkpoint=tmp_path / "state")
    assert np.array_equal(method.train(planted, resumed).vectors, expected)
    assert resumed.resumed_seconds > 0 and resumed.curve == unbroken.curve
