import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from harness import registry
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.classification import protocols, relatedness, ridge
from harness.tasks.classification.linear import Classifiers
from harness.tasks.classification.task import Classification
from harness.texts import encode

SIZES = {
    "mr": [10662],
    "cr": [3775],
    "mpqa": [10606],
    "subj": [10000],
    "sst-2": [67349, 872, 1821],
    "sst-5": [8544, 1101, 2210],
}
SIZES |= {
    "trec": [5452, 0, 500],
    "mrpc": [4076, 0, 1725],
    "sick-e": [4500, 500, 4927],
    "sts-b": [5749, 1500, 1379],
}
SIZES |= {
    "sst-svm": [7792, 0, 1821],
    "news-religion": [1079, 0, 717],
    "news-sports": [1197, 0, 796],
    "news-computers": [1168, 0, 777],
}


def problem(classes, scale=1.0):
    features, labels = make_classification(
        600, 12, n_informative=6, n_classes=classes, flip_y=0.1, shift=2, random_state=0
    )
    return (scale * features).astype(np.float32), labels


@pytest.mark.parametrize("scale", [0.02, 1, 50])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_each_problem_of_a_batch_is_scikit_learns(loss, classes, scale):
    features, labels = problem(classes, scale)
    masks, strengths = [np.arange(600) % 3 != fold for fold in range(3)], [0.01, 1, 100]
    found = Classifiers(features.copy(), labels, loss).predict(masks, strengths)
    centred = features.astype(float) - features.mean(axis=0)
    for guesses, mask, strength in zip(found, masks, strengths, strict=True):
        peer = LogisticRegression(C=strength, tol=1e-8, max_iter=10_000)
        if loss == "hinge":
            peer = LinearSVC(C=strength, dual=False, tol=1e-8, intercept_scaling=100)
        assert (guesses == peer.fit(centred[mask], labels[mask]).predict(centred)).mean() > 0.99


def test_nested_cross_validation_is_scikit_learns():
    (features, labels), grid = problem(3, 0.05), [0.01, 0.3, 10]
    folds = StratifiedKFold(5, shuffle=True, random_state=1111)
    peer = cross_val_predict(
        GridSearchCV(LogisticRegression(tol=1e-8), {"C": grid}, cv=folds), features, labels, cv=folds
    )
    assert (protocols.predict(features, labels, None, grid, "logistic") == peer).mean() > 0.99


@pytest.mark.parametrize("parts", [[0, 1, 2], [0, 0, 2]])
def test_test_labels_change_no_prediction(parts):
    (features, labels), split = problem(2), np.repeat(parts, 200)
    flipped = np.where(split == 2, 1 - labels, labels)
    first, second = (
        protocols.predict(features.copy(), each, split, [0.001, 1], "logistic") for each in (labels, flipped)
    )
    assert np.array_equal(first, second) and (first[:400] == -1).all()


def test_the_relatedness_head_takes_adams_steps_down_the_squared_error():
    random = np.random.default_rng(0)
    features, targets = (
        random.normal(size=(64, 3)).astype(np.float32),
        random.dirichlet(np.ones(5), 64).astype(np.float32),
    )
    weights, moments = random.normal(size=(5, 3)).astype(np.float32), np.zeros((2, 5, 3), np.float32)
    before = weights.astype(float)

    def loss(weights):
        return ((softmax(features @ weights.T, axis=1) - targets) ** 2).mean()

    slopes = np.reshape(
        [(loss(before + step) - loss(before - step)) / 2e-5 for step in 1e-5 * np.eye(15).reshape(15, 5, 3)],
        (5, 3),
    )
    relatedness.epoch(features, targets, np.arange(64), weights, moments, 0)
    assert np.allclose(moments[0], slopes / 10, atol=1e-7) and np.allclose(
        before - weights, 1e-3 * np.sign(slopes), atol=1e-5
    )


def test_a_text_is_the_mean_of_its_known_words(noise):
    embedding = noise(["who", "u.s.", "won", "t"])
    found = encode(embedding, ["Who won? (nobody)", "U.S. won't", "", "nothing known"]).means
    assert np.allclose(
        found[:2], [embedding.vectors[[0, 2]].mean(axis=0), embedding.vectors[1:].mean(axis=0)], atol=1e-6
    )
    assert not found[2:].any()


def test_a_texts_coverage_is_its_share_of_known_tokens(noise):
    found = encode(
        noise(["who", "u.s.", "won", "."]), ["Who won? (nobody)", "U.S. won't .", "", "no . ."], True
    )
    assert found.known == pytest.approx([2 / 3, 3 / 4, 0, 0])
    assert np.linalg.norm(found.directions[3]) == pytest.approx(1)


def test_huge_vectors_keep_their_ranked_score_and_lose_the_papers(mirror, google_news):
    ready = ReadyTask.of(registry.tasks()["classification/mrpc"])
    usual = google_news.with_vectors(google_news.vectors[:, :8])
    huge = score(usual.with_vectors(usual.vectors * 2.0**40), ready)
    assert huge.score("ridge_accuracy").value == score(usual, ready).score("ridge_accuracy").value
    assert [absent.metric for absent in huge.absent] == ["accuracy"]


def test_texts_with_next_to_no_known_tokens_give_no_score(write, noise):
    rows = "".join(f"die film w{n} is w{n % 2} and so on for long here,kind{n % 2}\n" for n in range(40))
    ready = ReadyTask.of(
        Classification(name="classification:own", files=(write("own.csv", "text,label\n" + rows),))
    )
    german = score(noise(["die", "film", "und"]), ready)
    assert not german.scores and all(each.forfeited and "20%" in each.reason for each in german.absent)
    found = {each.metric: each for each in score(noise(["die", "film", "w0", "w1", "is"]), ready).scores}
    assert found["accuracy"].coverage == pytest.approx((4 + 2 / 40) / 11)
    assert found["ridge_accuracy"].value == pytest.approx(100 * found["accuracy"].coverage)


@pytest.mark.parametrize("classes", [2, 4])
def test_ridge_is_scikit_learns(classes):
    features, labels = (each[:90] for each in problem(classes))
    peer = RidgeClassifier(alpha=features.var(axis=0).sum())
    assert np.array_equal(
        ridge.predict(features, labels, None), cross_val_predict(peer, features, labels, cv=LeaveOneOut())
    )
    peer = RidgeClassifier(alpha=features[:60].var(axis=0).sum()).fit(features[:60], labels[:60])
    found = ridge.predict(features, labels, np.repeat([0, 1, 2], 30))
    assert np.array_equal(found[60:], peer.predict(features[60:])) and (found[:60] == -1).all()


@pytest.mark.parametrize("name", SIZES)
def test_datasets_have_their_published_sizes(mirror, name):
    ready = ReadyTask.of(registry.tasks()[f"classification/{name}"])
    examples = ready.task.load(ready.paths)
    assert (
        [len(examples.labels)] if examples.split is None else np.bincount(examples.split).tolist()
    ) == SIZES[name]
