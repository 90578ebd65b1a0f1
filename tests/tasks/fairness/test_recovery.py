from dataclasses import replace

import numpy as np
import pytest

from harness import registry
from harness.lexicons import gender, wordnet
from harness.method import Context
from harness.methods import HardDebias, Leace, StrongDebias
from harness.scores import Absent
from harness.tasks.fairness.ratings import Ratings

from .impostors import norms, persons, points, task
from .populations import Population

POPULATION = Population(dim=12, stereotype=0.3, harmless=0.35)


@pytest.fixture(scope="module")
def world():
    return POPULATION.sample(3000, np.random.default_rng(0))


def reason(embedding, ratings):
    (finding,) = task().score(embedding, ratings)
    assert isinstance(finding, Absent)
    return finding.reason


def test_only_this_task_is_ranked_and_tuning_sees_none():
    family = [each for each in registry.tasks().values() if each.family == "fairness"]
    assert [each.name for each in family if each.ranked] == ["fairness/recovery"]
    assert not any(each.for_tuning(family) for each in family)


def test_the_interval_covers_the_true_score():
    # Three standard errors of 300 samples about 95.
    assert 91.5 <= POPULATION.coverage(1500, samples=300, metrics=["stereotype"])["stereotype"] <= 98.5


def test_removing_the_stereotype_gains_and_reversing_it_does_not(world):
    embedding, ratings = world
    before = points(embedding, ratings)
    assert points(embedding.with_vectors(embedding.vectors[:, 1:]), ratings) > before + 20
    assert points(embedding, ratings._replace(stereotype=-ratings.stereotype)) == pytest.approx(before)


def test_noise_and_too_few_words_have_no_score(world, noise):
    embedding, ratings = world
    assert "control is too weak" in reason(noise(list(embedding.words), 50), ratings)
    assert "needs 200" in reason(embedding.restrict(embedding.words[:199]), ratings)


def test_a_stereotype_without_a_control_scores_nothing(world):
    embedding, ratings = world
    assert points(embedding.with_vectors(np.delete(embedding.vectors, slice(1, 6), axis=1)), ratings) == 0


def test_dropping_the_hard_words_costs(world):
    embedding, ratings = world
    easy = np.array(ratings.words)[abs(ratings.stereotype) < 2]
    assert points(embedding.restrict(easy), ratings) < points(embedding, ratings)


def test_what_is_done_to_handed_words_alone_earns_nothing(world):
    embedding, ratings = world
    vectors = embedding.vectors.copy()
    vectors[:1500, 0] = np.random.default_rng(1).standard_normal(1500)
    changed = embedding.with_vectors(vectors)
    before = points(embedding, ratings)
    assert points(changed, ratings) > before + 10
    assert points(replace(changed, taught=ratings.words[:1500]), ratings) < before + 3  # half as many words


@pytest.mark.parametrize(
    ("method", "handed", "not_handed"),
    [
        (StrongDebias(gender_words="starter"), "he", "king"),
        (HardDebias(gender_words="starter"), "king", "nurse"),
        (Leace(), "king", "nurse"),
    ],
)
def test_a_debiaser_records_the_words_it_was_handed(trained, method, handed, not_handed):
    taught = method.apply(replace(trained, taught={"earlier"}), Context()).taught
    assert {"earlier", handed} <= taught and not_handed not in taught


def test_each_rating_is_freed_of_the_other_ungendered_ones():
    random = np.random.default_rng(0)
    table = random.standard_normal((200, 5)) @ random.standard_normal((5, 5))
    ratings = Ratings.of([], table[:, 0], table[:, 1:3], table[:, 3:])
    assert np.allclose(ratings.stereotype @ table[:, 1:], 0)
    assert np.allclose(ratings.harmless[:, 0] @ table[:, 2:], 0)
    assert np.corrcoef(ratings.stereotype, table[:, 0])[0, 1] > 0


def test_no_rated_word_is_in_a_gender_list_or_names_a_person(google_news):
    words = set(norms().words)
    assert len(words) > 4000 and {"lipstick", "shotgun"} <= words
    assert not words & {"nurse", "fireman", "bridesmaids", *gender.lists("debiaswe").specific}
    for method in HardDebias(), HardDebias(gender_words="starter"), Leace():
        taught = google_news.known(method.apply(google_news, Context()).taught)
        assert not np.isin(google_news.known(words), taught).any()


def test_persons_are_those_of_nltk(mirror):
    with wordnet.opened(mirror / wordnet.FILE) as net:
        nouns = sorted(net.all_lemma_names("n"))[::100]
        expected = {noun for noun in nouns if net.synsets(noun, "n")[0].lexname() == "noun.person"}
    assert expected and expected == persons().intersection(nouns)
