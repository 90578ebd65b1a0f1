import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from scipy.special import expit

from harness.methods.core import matrices
from harness.methods.core.batches import Batch
from harness.methods.core.imparting import Imparting
from harness.methods.core.simd import address
from harness.methods.core.skipgram import fixed_point, tile
from harness.methods.core.skipgram.fixed_point import GAIN_ONE, LARGEST, ONE
from harness.methods.core.skipgram.steps import Steps
from harness.methods.core.stripes import Stripes
from harness.methods.core.wavefront import Wavefront
from harness.tokens.vocabulary import Vocabulary


def fixed(values):
    rows = matrices.zeros(*values.shape, np.int16)
    rows[:, : values.shape[1]] = np.rint(ONE * values)
    return rows


@numba.njit
def first_with_four(rows, gains, dither, scratch, scores):
    row, size = address(rows), rows.strides[0]
    others = row + size, row + 2 * size, row + 3 * size, row + 4 * size
    fixed_point.dot_products(row, others, size, address(scores), row)
    fixed_point.copy_dithered(row, address(dither), np.abs(gains).min(), size, address(scratch))
    fixed_point.exchange(row, others, (gains[0], gains[1], gains[2], gains[3]), size, address(scratch))


def exchanged(rows, gains, dither):
    rows, scores = rows.copy(), np.zeros(4, np.float32)
    first_with_four(rows, gains, dither, np.zeros_like(rows), scores)
    return rows, scores / ONE**2


@pytest.mark.parametrize("dim", [1, 33, 300])
def test_row_arithmetic_is_numpys_and_its_rounding_has_no_bias(dim):
    rows = fixed(np.random.default_rng(dim).uniform(-0.4, 0.4, (5, dim)))
    gains = np.array([16, -16, 48, -3200])  # the least moves a coordinate by less than one step
    found = [exchanged(rows, gains, dither) for dither in fixed_point.dither_rows(dim)]
    assert found[0][1] == pytest.approx(rows[1:] / ONE @ rows[0] / ONE, abs=1e-5)

    expected = rows + np.vstack([gains @ rows[1:], np.outer(gains, rows[0])]) / GAIN_ONE
    mean = np.mean([moved for moved, _ in found], axis=0)
    assert np.abs(mean - expected)[1:3].max() < 0.04 and np.abs(mean - expected).max() < 0.7
    assert not mean[:, dim:].any()


def test_coordinates_stop_at_their_limits():
    rows = fixed(np.tile([7.9, -7.9], (5, 1)))
    moved, _ = exchanged(rows, np.full(4, GAIN_ONE // 2), fixed_point.dither_rows(2)[0])
    assert (moved[:, :2] == [LARGEST, -LARGEST - 1]).all()


@pytest.mark.parametrize("features", ["", "+avx2,+fma"])
def test_row_arithmetic_holds_on_other_processors(features):
    if features and features[:5] not in fixed_point.CPU_FEATURES:
        pytest.skip("this processor has no AVX2")
    program = f"import runpy; runpy.run_path({__file__!r})[{ARITHMETIC!r}](33)"
    other = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    assert subprocess.run([sys.executable, "-c", program], env=os.environ | other).returncode == 0


ARITHMETIC = test_row_arithmetic_is_numpys_and_its_rounding_has_no_bias.__name__


@pytest.mark.parametrize("seed", range(3))
def test_a_repeated_context_does_not_lengthen_the_word_by_itself(seed):
    """As in boilerplate. A step is made of contexts, so it cannot move what all of them lack."""
    dim, size, pairs, rate = 16, 40, 24, 0.025
    random = np.random.default_rng(seed)
    words, contexts = random.uniform(-0.1, 0.1, (2, size, dim))
    words[0, 0], contexts[:, 0] = 4, 0
    words[0, 1], contexts[:, 1] = 2, -2  # so that noise words have no error, and the true context has
    listed = np.tile(np.array([0, 1], np.uint16), (pairs, 1))
    chances = np.full(size, 1 / size)
    nothing = Imparting.of({}, Vocabulary(map(str, range(size))), 0)
    model = tile.Model(fixed(words), fixed(contexts), fixed_point.dither_rows(dim), 1, nothing)
    states = random.integers(1 << 64, size=(1, 2), dtype=np.uint64)
    batch = Batch(Stripes.deal(1, chances, chances, random), listed, np.array([0, pairs]), states)
    tile.train(Wavefront.of(1, False), batch, model, Steps.of(1, rate, 0), np.full(2, rate))
    assert model.contexts[1, 0] / ONE > 1
    assert model.words[0, 0] / ONE == pytest.approx(4, abs=0.01)


@pytest.mark.parametrize(("dim", "negative", "pairs"), [(5, 1, 20), (70, 15, 150), (130, 4, 60)])
def test_the_expected_update_is_skipgrams_gradient(dim, negative, pairs):
    """With few words, a noise word is often the true context, which must then be skipped."""
    random, size, rate, repeats = np.random.default_rng(0), 7, 3e-4, 4000
    start = random.uniform(-3 / dim**0.5, 3 / dim**0.5, (2, size, dim))
    start[0, :, 0], start[1, :, 0] = 1.2, -1.2  # noise scores are low, as after training
    chances, listed = random.dirichlet(np.ones(size)), random.integers(size, size=(pairs, 2), dtype=np.uint16)

    (words, contexts), expected = start, np.zeros_like(start)
    for word, near in listed:
        errors = -negative * chances * expit(contexts @ words[word])
        errors[near] = 1 - expit(contexts[near] @ words[word])
        expected[0, word] += errors @ contexts
        expected[1] += np.outer(errors, words[word])

    stripes, found = Stripes.deal(1, chances, chances, random), np.zeros_like(start)
    nothing = Imparting.of({}, Vocabulary("abcdefg"), 0)
    for _ in range(repeats):
        model = tile.Model(fixed(words), fixed(contexts), fixed_point.dither_rows(dim), negative, nothing)
        model.dither[:] = random.permutation(model.dither)
        batch = Batch(
            stripes, listed, np.array([0, pairs]), random.integers(1 << 64, size=(1, 2), dtype=np.uint64)
        )
        tile.train(Wavefront.of(1, False), batch, model, Steps.of(negative, rate, 0), np.full(2, rate))
        moved = np.array([model.words - fixed(words), model.contexts - fixed(contexts)])
        found += moved[:, :, :dim] / ONE / rate / repeats
    assert np.linalg.norm(found - expected) < 0.05 * np.linalg.norm(expected)
