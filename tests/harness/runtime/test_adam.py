import numpy as np
import pytest

from harness.runtime.adam import adam_step, corrected_rate
from harness.runtime.jit import kernel


def on_arrays(weights, moments, gradient, step):
    adam_step(weights, *moments, gradient, corrected_rate(0.01, step), 1e-10)


@kernel
def in_a_kernel(weights, moments, gradient, step):
    for at in range(len(weights)):
        weights[at], moments[0, at], moments[1, at] = adam_step(
            weights[at], moments[0, at], moments[1, at], gradient[at], corrected_rate(0.01, step), 1e-10
        )


@pytest.mark.parametrize("take_step", [on_arrays, in_a_kernel])
def test_it_follows_algorithm_1_of_the_paper(take_step):
    random = np.random.default_rng(0)
    weights, moments = random.standard_normal(12, np.float32), np.zeros((2, 12), np.float32)
    expected, mean, square = weights.astype(float), 0, 0
    for step in range(1, 200):
        gradient = random.standard_normal(12, np.float32) + 0.5
        take_step(weights, moments, gradient, step)
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        expected -= 0.01 * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
    assert np.allclose(weights, expected, atol=1e-5)
