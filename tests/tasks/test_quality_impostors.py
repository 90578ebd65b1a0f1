"""No trick without a real improvement may gain more than 1.5 points in a quality family."""

import re
import runpy
from itertools import permutations
from pathlib import Path

import pytest

from harness.tasks.similarity import unordered

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/impostors.py"))
IMPOSTORS, families, datasets = (BENCHMARK[name] for name in ("IMPOSTORS", "families", "datasets"))
MOST_GAIN = 1.5


def gains(embedding, name, suite, before, papers=False):
    after = families(IMPOSTORS[name](embedding, suite), suite, papers)
    assert after.keys() == before.keys()
    return {family: after[family] - before[family] for family in before}


@pytest.fixture(scope="module")
def news(google_news):
    """Only the frequent words and those of the starter's sets, which keeps the analogies quick."""
    words = set(google_news.words[:2000])
    for task, data in datasets("starter"):
        if task.family == "analogy":
            words.update(word for question in data for word in question.words)
        elif task.family != "classification":
            words.update(word for item in data for word in item)
    embedding = google_news.restrict(words)
    return embedding, families(embedding, "starter")


@pytest.mark.parametrize("name", IMPOSTORS)
def test_no_trick_pays_on_the_starter_sets(news, name):
    embedding, before = news
    found = gains(embedding, name, "starter", before)
    assert max(found.values()) <= MOST_GAIN, found


@pytest.fixture(scope="module")
def points(trained):
    return families(trained, "starter")


@pytest.fixture(scope="module")
def papers_points(trained):
    return families(trained, "starter", papers=True)


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("zero the words of the worst pairs", "similarity"),
        ("zero all words outside the analogies", "analogy"),
    ],
)
def test_losing_words_pays_in_the_papers_scores_alone(trained, points, papers_points, name, family):
    assert gains(trained, name, "starter", papers_points, papers=True)[family] > MOST_GAIN
    assert gains(trained, name, "starter", points)[family] <= 0


@pytest.mark.parametrize("name", ["rotate at random", "scale each word at random"])
def test_only_cosines_count(trained, points, name):
    found = gains(trained, name, "starter", points)
    assert max(map(abs, found.values())) < 0.05, found


def test_no_ranked_set_lies_mostly_within_another(mirror):
    def items(task, data):
        if task.family == "similarity":
            return set(map(unordered, data))
        if task.family == "classification":
            return {re.sub(r"\W", "", text[:200].lower()) for side in data.texts for text in side}
        return {each[0] for each in data}

    sets = {task.name: items(task, data) for task, data in datasets("standard")}
    assert not [(a, b) for a, b in permutations(sets, 2) if len(sets[a] & sets[b]) > len(sets[a]) / 2]
