from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import zscore
from sklearn.decomposition import PCA, FastICA, sparse_encode
from sklearn.linear_model import orthogonal_mp
from statsmodels.multivariate.factor_rotation import rotate_factors

from harness import methods as m
from harness.embedding import Concept, Embedding, Pole, unit_rows
from harness.lexicons import gender
from harness.method import Context
from harness.methods.core.geometry import covariance


def cosines(embedding):
    return embedding.unit(slice(500)) @ embedding.unit(slice(500)).T


def test_ppa_equals_scikit_learns_pca(trained):
    pca = PCA(3).fit(trained.vectors)
    expected = trained.vectors - pca.inverse_transform(pca.transform(trained.vectors))
    assert np.allclose(m.Ppa(axes=3).apply(trained, Context()).vectors, expected, atol=1e-3)


@pytest.mark.parametrize("source", ["original", "binary"])
def test_binary_ppa_removes_the_chosen_axes_from_the_bits(trained, source):
    bits = (trained.vectors > 0).astype(float)
    assert np.array_equal(m.Binary().apply(trained, Context()).vectors, bits)
    axes, centred = (
        PCA(3).fit(trained.vectors if source == "original" else bits).components_,
        bits - bits.mean(axis=0),
    )
    found = m.BinaryPpa(axes=3, axes_from=source).apply(trained, Context()).vectors
    assert np.allclose(found, centred - centred @ axes.T @ axes, atol=2e-3)


@pytest.mark.parametrize("criterion", ["parsimax", "varimax", "quartimax", "parsimony"])
def test_rotations_keep_cosines_and_go_as_low_as_statsmodels(trained, criterion):
    embedding, method = (
        Embedding(trained.words[:600], trained.vectors[:600, :12]),
        m.Parsimax(criterion=criterion),
    )
    kappa, scale = method.kappa(600, 12), abs(embedding.vectors).max()

    def value(loadings):
        squares = (loadings.astype(float) / scale) ** 2
        others = (1 - kappa) * (squares.sum(1, keepdims=True) - squares) + kappa * (squares.sum(0) - squares)
        return (squares * others).sum() / 4

    rotated = method.apply(embedding, context := Context(threads=2))
    peer = scale * rotate_factors(embedding.vectors.astype(float) / scale, "CF", kappa, "orthogonal")[0]
    fall = value(embedding.vectors) - value(rotated.vectors)
    assert fall > 0 and value(rotated.vectors) <= value(peer) * 1.001  # both stop in local minima
    assert -context.curve[-1] == pytest.approx(fall, rel=1e-3)
    assert abs(cosines(rotated) - cosines(embedding)).max() < 1e-5


def test_ica_unmixes_planted_sources_and_sorts_them():
    random = np.random.default_rng(0)
    sources = random.gamma([8, 4, 2, 1, 0.5], size=(20_000, 5))
    mixed = Embedding(map(str, range(20_000)), sources @ random.normal(size=(5, 5)) + 3)
    found = m.Ica(weighting=0).apply(mixed, Context())
    expected = unit_rows(zscore(sources))[:, ::-1]  # the most skewed first
    assert np.diag(np.corrcoef(expected.T, found.vectors.T)[:5, 5:]).min() > 0.98
    assert np.allclose(found.norms, 1)


def test_icas_weights_do_what_repeating_words_does():
    random = np.random.default_rng(0)
    sources, counts = random.exponential(size=(300, 3)), random.integers(1, 9, 300)
    mean, matrix = covariance(sources, counts)
    repeated = sources.repeat(counts, axis=0)
    assert np.allclose(mean, repeated.mean(axis=0)) and np.allclose(matrix, np.cov(repeated.T, ddof=0))

    white = (sources - mean) @ np.linalg.inv(np.linalg.cholesky(matrix)).T
    peer = FastICA(whiten=False, tol=1e-8, random_state=0).fit(white.repeat(counts, axis=0)).components_
    assert abs(peer @ m.Ica().rotation(white, counts, seed=1)).max(axis=1).min() > 0.9999


@pytest.mark.filterwarnings("ignore:Objective did not converge")
@pytest.mark.parametrize("codes", ["signed", "non-negative"])
def test_sov_codes_solve_the_lasso(trained, codes):
    method, vectors = m.Sov(size=60, codes=codes, passes=10), trained.vectors[:1000]
    (found, atoms), penalty = method.fit(vectors, context := Context()), method.penalty(vectors)
    peer = sparse_encode(
        vectors, atoms, algorithm="lasso_cd", alpha=penalty / 2, positive=codes != "signed", max_iter=5000
    )
    ours, theirs = (
        ((vectors - each @ atoms) ** 2).sum() + penalty * abs(each).sum() for each in (found, peer)
    )
    assert ours < 1.005 * theirs and context.curve[-1] < context.curve[0]


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
@pytest.mark.parametrize(
    "method",
    [m.Sov(size=80, passes=4), m.Sov(size=80, passes=4, codes="binary"), m.Spine(size=80, steps=1500)],
    ids=repr,
)
def test_sparse_codes_are_neither_empty_nor_dense_at_any_scale(trained, method, scale):
    codes = method.apply(Embedding(trained.words[:1000], scale * trained.vectors[:1000]), Context()).vectors
    assert codes.any(axis=1).all() and 0.02 < (codes != 0).mean() < 0.6


@pytest.mark.parametrize("codes", ["signed", "non-negative", "binary"])
def test_sov_gives_a_short_vector_its_nearest_atom_and_a_zero_one_nothing(noise, codes):
    vectors = noise(300, 8).vectors.copy()
    vectors[:20] *= 1e-3
    vectors[20] = 0
    method = m.Sov(size=30, passes=3, codes=codes)
    solved, atoms = method.fit(vectors, Context())
    found = method.apply(Embedding(map(str, range(300)), vectors), Context()).vectors
    assert not solved[:21].any() and np.flatnonzero(~found.any(axis=1)).tolist() == [20]
    if codes == "signed":
        assert np.allclose(found[:20], orthogonal_mp(atoms.T, vectors[:20].T, n_nonzero_coefs=1).T, atol=1e-7)
    else:
        assert np.array_equal(found[:20].argmax(axis=1), (vectors[:20] @ atoms.T).argmax(axis=1))


def test_spines_gradients_are_finite_differences():
    random, method = np.random.default_rng(0), m.Spine(size=4, activity=0.05)
    weights = [random.normal(0.1, 0.4, shape) for shape in ((3, 4), (4,), (4, 3), (3,))]
    noisy, clean = random.normal(size=(2, 9, 3))
    for index, gradient in enumerate(method.loss_and_gradients(weights, noisy, clean)[1]):

        def loss(flat, index=index):
            return method.loss_and_gradients(
                [*weights[:index], flat.reshape(weights[index].shape), *weights[index + 1 :]], noisy, clean
            )[0]

        assert gradient.ravel() == pytest.approx(approx_fprime(weights[index].ravel(), loss), abs=1e-5)


@pytest.mark.parametrize("selection", ["random", "variance", "orthogonal"])
def test_polar_is_least_squares_on_the_labelled_antonyms(trained, selection):
    polar = m.Polar(size=10, selection=selection, antonyms="starter").apply(trained, Context())
    ends = [
        trained.unit(trained.rows(polar.labels[Pole(dim, sign)].words[0] for dim in range(10)))
        for sign in (1, -1)
    ]
    expected = np.linalg.lstsq((ends[0] - ends[1]).T, trained.unit().T)[0].T
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert np.allclose(polar.vectors, (expected - expected.mean(axis=0)) / expected.std(axis=0), atol=2e-3)


def test_polars_rules_choose_what_they_say():
    directions = np.float32([[1, 0, 0], [1, 0.1, 0], [1, 0, 0.1], [0, 1, 0], [0, 0, 1]])
    assert {3, 4} < set(m.Polar(selection="orthogonal").choose(np.eye(3), directions, 3, 0))
    units = np.random.default_rng(0).normal(size=(500, 3)) * [1, 9, 3]
    assert m.Polar(selection="variance").choose(units, np.eye(3), 2, 0).tolist() == [1, 2]


def test_debiasing_removes_the_direction_that_pca_finds(trained):
    lists = gender.lists("starter")
    rows = trained.rows(word for pair in lists.definitional for word in pair).reshape(-1, 2)
    members = trained.unit(rows[(rows >= 0).all(axis=1)])
    direction = (
        PCA(1).fit((members - members.mean(axis=1, keepdims=True)).reshape(-1, trained.dim)).components_[0]
    )
    strong, hard = (
        kind(gender_words="starter").apply(trained, Context()) for kind in (m.StrongDebias, m.HardDebias)
    )
    assert abs(strong.vectors @ direction).max() < 1e-4 and np.allclose(hard.norms, 1, atol=1e-5)
    he, she, engineer = hard.vectors[hard.rows(["he", "she", "engineer"])]
    assert he @ engineer == pytest.approx(she @ engineer, abs=1e-5) and abs(he @ direction) > 0.1


def test_leace_equals_its_closed_form(trained):
    male, female = (trained.words.known(words) for words in gender.groups().values())
    vectors = trained.vectors.astype(float)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    whiten = axes / np.sqrt(variances) @ axes.T
    cross = whiten @ np.cov(vectors[[*male, *female]].T, [1] * len(male) + [0] * len(female))[-1, :-1]
    eraser = np.linalg.pinv(whiten) @ np.outer(cross, cross) / (cross @ cross) @ whiten
    erased = m.Leace().apply(trained, Context()).vectors
    assert np.allclose(erased, vectors - (vectors - vectors.mean(axis=0)) @ eraser.T, atol=1e-3)
    assert np.allclose(erased[male].mean(axis=0), erased[female].mean(axis=0), atol=1e-4)


def test_labels_survive_only_where_they_still_hold(trained):
    poles = {Pole(0, 1): "male", Pole(0, -1): "female", Pole(5, 1): "up", Pole(5, -1): "down"}
    labelled = replace(trained, labels={pole: Concept(name, ()) for pole, name in poles.items()})

    def after(method):
        return {pole: concept.name for pole, concept in method.apply(labelled, Context()).labels.items()}

    assert after(m.Normalize()) == poles
    assert after(m.DropGender()) == {Pole(4, 1): "up", Pole(4, -1): "down"}
    assert np.array_equal(
        m.Drop(concept="down").apply(labelled, Context()).vectors, np.delete(trained.vectors, 5, axis=1)
    )
    assert after(m.Binary()) == {Pole(0, 1): "male", Pole(5, 1): "up"}
    assert "male" not in after(m.StrongDebias(gender_words="starter")).values()
    assert after(m.Parsimax(sweeps=1)) == after(m.Ppa(axes=20)) == {}
