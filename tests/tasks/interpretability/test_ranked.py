import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ortho_group

from harness import registry
from harness.embedding import unit_rows
from harness.lexicons import concepts
from harness.scores import Absent
from harness.tasks.interpretability import judge
from harness.tasks.interpretability.credit import credit_of
from harness.tasks.interpretability.intrusion import CHANCE, skill
from harness.tasks.interpretability.recall import plural
from harness.tasks.interpretability.space import UNUSED, Space, strongest_poles

from .worlds import INTRUSION, RECALL, world

both = pytest.mark.parametrize("task", [INTRUSION, RECALL], ids=["intrusion", "recall"])


@pytest.fixture(scope="module")
def clear():
    return world(strength=(6, 6))


def points(place, task, embedding=None):
    (scale,) = task.headline.values()
    return scale.points(place.value(task, embedding))


@pytest.mark.parametrize("suite", ["standard", "starter"])
def test_only_intrusion_and_recall_are_ranked(suite):
    tasks = [task for task in registry.tasks().values() if task.family == "interpretability"]
    ranked = [metric for task in tasks if task.ranked and task.suite == suite for metric in task.headline]
    assert ranked == ["accuracy", "recall"]


@both
def test_topics_on_poles_beat_the_same_topics_turned_away_which_beat_noise(task, clear, noise):
    turned = clear.embedding.with_vectors(clear.embedding.vectors @ ortho_group.rvs(50, random_state=0))
    chance = points(clear, task, noise(clear.embedding.words, 50))
    assert chance < 3 and chance + 2 < points(clear, task, turned) < points(clear, task) - 10


@pytest.mark.parametrize("size", [2, 3, 5, 20])
def test_skill_is_0_for_unrelated_words_and_1_for_alike_ones(size):
    random = np.random.default_rng(0)
    judged = unit_rows(random.standard_normal((3000, 30)))
    poles = np.arange(3000).reshape(-1, size)
    assert np.mean([skill(words, judged, random) for words in poles]) == pytest.approx(0, abs=0.04)
    judged[:size] = judged[0]
    assert skill(np.arange(size), judged, random) > 0.95


def test_strongest_poles_equal_a_sort_and_skip_zeros():
    strengths = np.random.default_rng(0).random((20, 9))
    assert (strongest_poles(strengths, 3) == np.argsort(-strengths)[:, :3]).all()
    assert strongest_poles(np.array([[0.0, 2, -2]]), 2).tolist() == [[1, UNUSED]]


def test_explained_variance_equals_least_squares(clear):
    vectors, judged = clear.embedding.vectors, clear.judge.vectors - clear.judge.vectors.mean(axis=0)
    residuals = np.linalg.lstsq(vectors - vectors.mean(axis=0), judged)[1]
    by_chance = vectors.shape[1] / len(vectors)
    expected = 1 - residuals.sum() / (judged**2).sum() - by_chance
    assert credit_of(vectors, judged).judge_explained == pytest.approx(expected, abs=0.002)


def test_a_column_that_adds_nothing_has_no_credit(clear):
    vectors = clear.embedding.vectors
    noise = np.random.default_rng(0).standard_normal(len(vectors), np.float32)
    extra = np.column_stack([vectors[:, 0], vectors[:, 2] / 1000, noise, np.ones_like(noise)])
    credit = credit_of(np.hstack([vectors, extra]), clear.judge.vectors).by_dimension
    assert credit[0] + credit[50] == pytest.approx(1) and credit[1:50].min() > 0.9
    assert credit[51:].max() < 0.01


def test_a_one_sided_dimension_is_read_on_that_side_whichever_it_is():
    place = world(strength=(6, 6), one_sided=True)
    assert Space(place.embedding, place.judge, False).in_use.tolist() == [True, False] * 50
    flipped = place.embedding.with_vectors(-place.embedding.vectors)
    assert place.value(INTRUSION, flipped) == pytest.approx(place.value(INTRUSION), abs=1.5)
    assert Space(flipped, place.judge, False).in_use.tolist() == [False, True] * 50


@both
@pytest.mark.parametrize("kind", ["one dimension", "two dimensions", "constant", "all taught"])
def test_a_row_cannot_make_its_score_undefined(task, kind, clear):
    embedding = clear.embedding
    poor = {
        "one dimension": embedding.with_vectors(embedding.vectors[:, :1]),
        "two dimensions": embedding.with_vectors(abs(embedding.vectors[:, :2])),
        "constant": embedding.with_vectors(np.ones_like(embedding.vectors)),
        "all taught": replace(embedding, taught=embedding.words, holdout=False),
    }[kind]
    assert points(clear, task, poor) < 5


@both
def test_a_foreign_vocabulary_has_no_score(task, clear, noise):
    (finding,) = clear.findings(task, noise(500))
    assert isinstance(finding, Absent) and "held-out words" in finding.reason


@both
def test_taught_words_earn_nothing(task, clear, noise):
    """Half of the words are placed by hand, plurals too, and the others are noise."""
    placed = np.tile(np.arange(2500) % 2 == 0, 2)
    words = clear.embedding.words
    vectors = np.where(placed[:, None], clear.embedding.vectors, noise(words, 50).vectors)
    silent = clear.embedding.with_vectors(vectors)
    admitted = replace(silent, taught=[words[row] for row in np.flatnonzero(placed)])
    assert points(clear, task, admitted) < 3 and points(clear, task, silent) > 4
    assert any("taught" in each for each in clear.findings(task, admitted) if isinstance(each, str))


def test_a_memorised_lexicon_earns_no_recall_even_in_secret(clear, noise):
    vectors = clear.embedding.vectors.copy()
    vectors[2500:] = noise(2500, 50).vectors
    assert clear.value(RECALL, clear.embedding.with_vectors(vectors)) < 3 < 50 < clear.value(RECALL)


def test_plurals():
    words = ["violin", "glass", "church", "city", "valley"]
    assert list(map(plural, words)) == ["violins", "glasses", "churches", "cities", "valleys"]


@both
def test_tuning_ignores_held_out_words_and_is_not_ranked(task, clear, noise):
    held = np.array([concepts.is_held_out(word) for word in clear.embedding.words])
    vectors = np.where(held[:, None], noise(len(held), 50).vectors, clear.embedding.vectors)
    changed, tuning = clear.embedding.with_vectors(vectors), task.for_tuning([])
    assert not tuning.ranked and points(clear, tuning) > 15
    assert clear.value(tuning, changed) == clear.value(tuning)
    assert clear.value(task, changed) < clear.value(task) - 5


def test_a_row_that_is_the_judge_is_told_so(noise):
    place = world()

    def notes(embedding):
        return [each for each in place.findings(INTRUSION, embedding) if isinstance(each, str)]

    turned = place.judge.with_vectors(place.judge.vectors @ ortho_group.rvs(32, random_state=0))
    assert "judge themselves" in notes(turned)[0] and not notes(place.embedding)


def test_intrusion_reads_no_lexicon():
    assert registry.tasks()["interpretability/intrusion"].inputs() == ("vectors/googlenews-29k-300d.bin.gz",)
    assert INTRUSION.headline["accuracy"].points(100 * CHANCE) == 0


def test_the_judge_is_read_from_the_archive_that_is_downloaded(tmp_path):
    with zipfile.ZipFile(tmp_path / "judge.bin.gz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word2vec_sample/README", "Not the vectors")
        archive.writestr(judge.IN_ARCHIVE, "2 2\nup 0 3\ndown 0 -1\n")
    loaded = judge.load("google-news", [tmp_path / "judge.bin.gz"])
    assert list(loaded.words) == ["up", "down"] and loaded.vectors.tolist() == [[0, 1], [0, -1]]
