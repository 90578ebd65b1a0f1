import numpy as np
import pytest
from scipy.special import expit

from harness import HarnessError
from harness.corpus import Corpus
from harness.embedding import unit_rows
from harness.method import Context
from harness.methods import Cbow
from harness.methods.core import matrices, sampling
from harness.methods.core.skipgram.fixed_point import LARGEST, ONE, dither_rows
from harness.methods.core.stripes import Stripes
from harness.methods.trainers.cbow import schedule
from harness.methods.trainers.cbow.inputs import POSITIONS_EVERY
from harness.methods.trainers.cbow.model import Model, Steps, Text, Workspace

WORDS, WINDOW = 7, 3


def padded(values, dtype=np.int16):
    rows = matrices.zeros(*values.shape, dtype)
    rows[:, : values.shape[1]] = values
    return rows


def slow_gradients(inputs, outputs, weights, text, noise_counts):
    """Of the expected log-likelihood. As in word2vec, the division by a window's size is not passed back."""
    to_inputs, to_outputs, to_weights = map(np.zeros_like, (inputs, outputs, weights))
    for centre, (word, span) in enumerate(zip(text.tokens, text.spans, strict=True)):
        window = [(text.tokens[at], WINDOW + at - centre) for at in range(*span) if at != centre]
        if not window:
            continue
        hidden = np.mean([weights[offset] * inputs[near] for near, offset in window], axis=0)
        errors = -noise_counts * expit(outputs @ hidden)
        errors[word] = 1 - expit(outputs[word] @ hidden)
        to_outputs += np.outer(errors, hidden)
        for near, offset in window:
            to_inputs[near] += weights[offset] * (errors @ outputs)
            if centre % POSITIONS_EVERY == 0:
                to_weights[offset] += inputs[near] * (errors @ outputs)
    return to_inputs, to_outputs, to_weights


@pytest.mark.parametrize(("dim", "negative", "weighted"), [(5, 2, False), (40, 15, False), (40, 5, True)])
def test_the_expected_update_is_the_gradient(dim, negative, weighted):
    """With few words, a noise word is often the true one, which must then be skipped."""
    random, rate, repeats = np.random.default_rng(0), 1e-3, 1500
    inputs, outputs = random.uniform(-3 / dim**0.5, 3 / dim**0.5, (2, WORDS, dim))
    inputs[:, 0], outputs[:, 0] = 1.2, -1.2  # noise scores are low, as after training
    weights = random.uniform(-0.9, 0.9, (2 * WINDOW + 1, dim)) if weighted else np.ones((2 * WINDOW + 1, dim))
    ids = random.integers(-1, WORDS, size=70, dtype=np.int32)  # -1 ends a line
    tokens, spans = sampling.windows(ids, np.ones(WORDS, np.float32), WINDOW, np.zeros(2, np.uint64))
    text = Text(tokens, spans.astype(np.int32), np.zeros(len(tokens), np.uint16))
    chances = random.dirichlet(np.ones(WORDS))
    stripes = Stripes.deal(1, chances, chances, random)
    steps = Steps(
        block_size=4 * POSITIONS_EVERY * (2 if weighted else 1),
        rows=8,
        new_noise=0.5,
        floor=0.5,
        input_gain=0.5,
        most_travel=1.0,
        position_step=1.0,
    )
    firsts, kept = np.arange(0, len(tokens), steps.block_size), weights[: len(weights) * weighted]
    hidden, dither = matrices.zeros(steps.block_size + 1, dim, np.int16), dither_rows(dim)
    start = [padded(ONE * inputs), padded(ONE * outputs), padded(kept, np.float32), padded(LARGEST * kept)]

    moved = [0.0, 0.0, 0.0]
    for _ in range(repeats):
        model = Model(*(rows.copy() for rows in start), random.permutation(dither), WINDOW, negative)
        states = random.integers(1 << 64, size=(1, 2), dtype=np.uint64)
        turns = schedule.Schedule.of(firsts, np.full(len(firsts), rate), states, 2, weighted)
        schedule.train(turns, model, steps, text, stripes, hidden, Workspace.of(model, steps))
        moved = [moved[at] + (model[at] - start[at])[:, :dim] / rate / repeats for at in range(3)]

    to_inputs, to_outputs, to_weights = slow_gradients(inputs, outputs, weights, text, negative * chances)
    for found, expected in (moved[0] / ONE, steps.input_gain * to_inputs), (moved[1] / ONE, to_outputs):
        assert np.linalg.norm(found - expected) < 0.1 * np.linalg.norm(expected)
    if weighted:  # only the direction is the gradient's
        taught = to_weights.any(axis=1)
        assert (unit_rows(moved[2][taught]) * unit_rows(to_weights[taught])).sum(axis=1).mean() > 0.8
        assert not moved[2][~taught].any()


@pytest.fixture
def corpus_of(write):
    return lambda lines: Corpus.find([str(write("text.txt", "\n".join(map(" ".join, lines))))])


def purity(embedding):
    """The share of words' five nearest neighbours that start with the same two letters."""
    rows, kinds = unit_rows(embedding.vectors), np.array([word[:2] for word in embedding.words])
    return np.mean(kinds[np.argsort(rows @ rows.T)[:, -6:-1]] == kinds[:, None])


def baskets(size, lines):
    """Item `c3i7` is of category 3. The lines are sorted by their category."""
    random, zipf = np.random.default_rng(0), 1 / np.arange(1, 51)
    own = np.sort(random.integers(10, size=lines))[:, None]
    kinds = np.where(random.random((lines, size)) < 0.8, own, random.integers(10, size=(lines, size)))
    items = random.choice(len(zipf), (lines, size), p=zipf / zipf.sum())
    return [
        [f"c{kind}i{item}" for kind, item in zip(*line, strict=True)]
        for line in zip(kinds, items, strict=True)
    ]


SHAPES = {
    "pairs": (lambda: baskets(2, 12_000), {}),
    "positions that mean nothing": (lambda: baskets(6, 5_000), {"positions": True}),
    "a high rate": (lambda: baskets(6, 5_000), {"learning_rate": 0.25}),
    "repeated items": (lambda: (np.repeat(line, 3) for line in baskets(6, 3_000)), {}),
    "one dominant token": (
        lambda: ([f"{item} pad" for item in line] for line in baskets(6, 5_000)),
        {"sample": 0},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_items_of_a_sorted_corpus_find_their_category(corpus_of, shape):
    lines, changed = SHAPES[shape]
    settings = {"dim": 32, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5} | changed
    embedding = Cbow(**settings).train(corpus_of(lines()), context := Context())
    assert purity(embedding) > 0.6  # chance is 0.1
    assert np.mean(context.curve[-3:]) < context.curve[0]


def test_only_position_weights_tell_words_apart_by_their_side(corpus_of):
    """An `aa` word has `x` on its left and `y` on its right, and a `bb` word the other way round."""
    numbers = np.random.default_rng(0).integers(20, size=(3_000, 2))
    corpus = corpus_of([f"x aa{a} y\ny bb{b} x"] for a, b in numbers)
    settings = {"dim": 16, "window": 1, "negative": 3, "sample": 0, "epochs": 5}
    plain, weighted = (
        purity(Cbow(**settings, positions=each).train(corpus, Context())) for each in (False, True)
    )
    assert weighted > 0.9 and plain < weighted - 0.1


@pytest.mark.parametrize("size", [1, 2, 25])
@pytest.mark.parametrize(("dim", "window", "negative"), [(1, 1, 1), (300, 8, 15), (7, 100, 200)])
def test_training_is_stable_on_tiny_vocabularies(corpus_of, size, dim, window, negative):
    corpus = corpus_of([[f"w{word}" for word in np.random.default_rng(0).integers(size, size=3_000)]])
    for positions in False, True:
        method = Cbow(dim=dim, window=window, negative=negative, sample=0, epochs=3, positions=positions)
        method.train(corpus, context := Context())
        assert "limit" not in " ".join(context.notes)


def test_centring_is_all_that_follows_training(corpus_of):
    corpus, settings = corpus_of(["abc"]), {"dim": 4, "sample": 0, "min_count": 1, "epochs": 1}
    raw, centred = (Cbow(**settings, centre=each).train(corpus, Context()).vectors for each in (False, True))
    assert np.allclose(centred, raw - raw.mean(axis=0), atol=1e-6) and np.abs(raw.mean(axis=0)).max() > 0.1


def test_divergence_and_a_corpus_without_windows_are_errors(corpus_of, lee):
    with pytest.raises(HarnessError, match="diverged"):
        Cbow(dim=16, epochs=2, learning_rate=1000).train(Corpus.find([str(lee)]), Context())
    with pytest.raises(HarnessError, match="nothing to learn"):
        Cbow(dim=4, epochs=1).train(corpus_of([["one"], ["two"]] * 50), Context())
