import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr

from harness import registry
from harness.errors import Unavailable
from harness.pipeline.selection import ReadyTask
from harness.tasks.sts import TextSimilarity


def test_a_years_files_are_pooled_and_unrated_pairs_left_out(noise, write):
    random = np.random.default_rng(0)
    embedding = noise([f"w{number}" for number in range(30)])
    names = "2012-a.tsv", "2012-b.tsv", "2013-a.tsv"
    pairs, ratings = random.integers(30, size=(3, 20, 2, 4)), random.integers(6, size=(3, 20))
    paths = []
    for name, rows, scores in zip(names, pairs, ratings, strict=True):
        texts = ["\t".join('"unseen ' + " ".join(f"w{at}" for at in text) for text in pair) for pair in rows]
        lines = [f"{score}\t{text}\n" for score, text in zip(scores, texts, strict=True)]
        paths.append(write(name, "".join(["\tw1\tw2\n", *lines])))
    task = TextSimilarity(name="similarity/mine", files=names)
    found = {score.metric: score.estimated(task.name) for score in task.score(embedding, task.load(paths))}

    means = embedding.vectors[pairs].mean(axis=3).reshape(60, 2, -1)
    cosines, ratings = np.array([1 - cosine(*pair) for pair in means]), ratings.ravel()
    first, second = (100 * spearmanr(cosines[part], ratings[part])[0] for part in (slice(40), slice(40, 60)))
    expected = {"spearman": (first + second) / 2, "spearman.2012": first, "spearman.2013": second}
    assert {metric: score.value for metric, score in found.items()} == pytest.approx(expected, abs=1e-3)
    assert found["spearman"].coverage == pytest.approx(4 / 5)


def test_most_of_the_ranked_sts_b_lies_within_it_so_it_is_not_ranked():
    try:
        both = [ReadyTask.of(registry.tasks()[name]) for name in ("similarity/sts", "classification/sts-b")]
    except Unavailable:
        pytest.skip("needs its dataset under HARNESS_DATA")
    years, benchmark = (ready.task.load(ready.paths) for ready in both)
    assert np.unique(years.years, return_counts=True)[1].tolist() == [2358, 1500, 3750, 3000, 1186]
    pairs = set(zip(years.texts[::2], years.texts[1::2], strict=True))
    assert np.mean([pair in pairs for pair in zip(*benchmark.texts, strict=True)]) > 0.5
    assert not both[0].task.ranked
