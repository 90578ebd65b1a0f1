import numpy as np
import pytest
from scipy.optimize import approx_fprime

from harness.embedding import Embedding, unit_rows
from harness.method import Context
from harness.methods import Sae
from harness.methods.transforms.sae import Weights, gradients, revive


def test_its_gradients_are_finite_differences():
    random, method = np.random.default_rng(0), Sae(size=6, active=3)
    inputs = random.normal(size=(9, 4))
    drawn = Weights(*(random.normal(size=shape) for shape in ((6, 4), (6,), (6, 4), (4,))))
    weights = drawn._replace(decoder=unit_rows(drawn.decoder))

    def loss(flat, name):
        changed = weights._replace(**{name: flat.reshape(getattr(weights, name).shape)})
        hidden = inputs @ changed.encoder.T + changed.hidden_bias
        hidden *= (hidden > 0) & (hidden >= np.sort(hidden)[:, [-3]])
        return ((hidden @ unit_rows(changed.decoder) + changed.output_bias - inputs) ** 2).sum() / 2

    codes = method.encode(weights, inputs)
    found = gradients(weights, inputs, codes, codes @ weights.decoder + weights.output_bias - inputs)
    for name, weight in weights._asdict().items():
        expected = approx_fprime(weight.ravel(), loss, 1e-7, name)
        assert np.allclose(getattr(found, name).ravel(), expected, atol=1e-3)


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_it_finds_planted_features_at_any_scale(scale):
    random = np.random.default_rng(0)
    present = random.permuted(np.tile(np.arange(24) < 2, (2000, 1)), axis=1)
    vectors = scale * present @ unit_rows(random.normal(size=(24, 32)))
    vectors[7] = 0
    method = Sae(size=36, active=2, steps=200)
    codes = method.apply(Embedding(map(str, range(2000)), vectors), context := Context()).vectors
    assert np.flatnonzero(~codes.any(axis=1)).tolist() == [7]
    assert codes.min() == 0 and np.count_nonzero(codes, axis=1).max() == 2
    agreement = unit_rows(present.T.astype(float)) @ unit_rows(codes.T).T
    assert np.median(agreement.max(axis=1)) > 0.9 and context.curve[-1] < context.curve[0] / 2


def test_a_revived_unit_fires_for_the_word_that_was_reconstructed_worst():
    inputs = np.eye(3)
    weights = Weights(-np.ones((2, 3)), np.zeros(2), unit_rows(np.ones((2, 3))), np.zeros(3))
    revive(weights, np.array([1]), inputs, errors=np.diag([0.1, 0.9, 0.2]))
    assert np.argwhere(Sae(size=2, active=1).encode(weights, inputs).toarray()).tolist() == [[1, 1]]


def test_it_says_when_a_vocabulary_is_too_small_for_its_units(noise):
    Sae(size=50, active=2, steps=5).apply(noise(10), context := Context())
    assert "of the 50 units of sae fire for no word" in context.notes[0]
