import numpy as np
import pytest
from scipy.stats import somersd, spearmanr

from harness import registry
from harness.embedding import Embedding
from harness.io import sources
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.similarity import SETS, Similarity, read_pairs


def own_pairs(write, count):
    rows = "".join(f"w{n}\tw{n + 50}\t{n * 7 % 11}\n" for n in range(count))
    return Similarity(name="similarity:own", files=(write("own.tsv", rows),))


def test_similarity_equals_gensims(trained, keyed, values):
    peer = keyed.evaluate_word_pairs(sources.fetch("gensim:simlex999.txt"))[1].statistic
    assert values(trained, registry.tasks()["similarity/starter-simlex"])["spearman"] == pytest.approx(
        100 * peer, abs=0.01
    )


def test_concordance_is_somers_d_where_every_pair_is_known(write, noise, values):
    task, embedding = own_pairs(write, 50), noise(100)
    cosines = embedding.row_similarity(np.arange(50), np.arange(50, 100))
    peer = somersd(list(read_pairs(task.files[0]).values()), cosines).statistic
    assert values(embedding, task)["concordance"] == pytest.approx(50 + 50 * peer)


def test_pairs_at_cosine_1_tie(write, noise, values):
    vectors = noise(30, 50).vectors
    embedding = Embedding([f"w{n}" for n in range(60)], np.vstack([vectors, 3 * vectors]))
    pairs = [(n, n) for n in range(10)] + [(n, n + 30) for n in range(10, 20)]
    pairs += [(n, n + 1) for n in range(19, 29)]
    path = write("own.tsv", "".join(f"w{a}\tw{b}\t{rating}\n" for rating, (a, b) in enumerate(pairs)))
    cosines = [1] * 20 + embedding.row_similarity(np.arange(19, 29), np.arange(20, 30)).tolist()
    found = values(embedding, Similarity(name="similarity:own", files=(path,)))
    assert found["spearman"] == pytest.approx(100 * spearmanr(cosines, range(30)).statistic)


def test_ws_353_keeps_its_repeats_as_the_papers_do():
    ratings = registry.tasks()["similarity/starter-ws"].load([sources.fetch("gensim:wordsim353.tsv")])
    assert len(ratings) == 352 and ratings["money", "cash"] == 9.08


def test_losing_any_word_never_raises_the_concordance(write, noise, values):
    task, embedding = own_pairs(write, 20), noise(100)
    before = values(embedding, task)
    after = [values(embedding.restrict(set(embedding.words) - {f"w{n}"}), task) for n in range(20)]
    assert all(each["concordance"] <= before["concordance"] for each in after)
    assert any(each["spearman"] > before["spearman"] for each in after)


@pytest.mark.parametrize(("listed", "known", "forfeited"), [(40, 2, True), (40, 9, True), (9, 9, False)])
def test_too_few_pairs_give_no_score(write, noise, listed, known, forfeited):
    result = score(noise(50 + known), ReadyTask.of(own_pairs(write, listed)))
    assert not result.scores and {each.metric for each in result.absent} == {"spearman", "concordance"}
    assert all("needs 10" in each.reason and each.forfeited == forfeited for each in result.absent)


def test_a_pair_that_two_sets_share_is_resampled_once(write, noise):
    rows = [(f"w{n}", f"w{n + 50}", n * 7 % 50) for n in range(50)]
    one = write("one.tsv", "".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in rows))
    turned = write("turned.tsv", "".join(f"{b}\t{a}\t{rating}\n" for a, b, rating in rows[::-1]))

    def draws(path):
        task = Similarity(name=f"similarity/{path.stem}", files=(path,))
        return np.array([each.draws for each in score(noise(100), ReadyTask.of(task)).scores])

    assert draws(turned) == pytest.approx(draws(one), abs=1e-3)


def test_the_means_are_those_of_the_13_sets_and_of_the_ranked_ones(mirror, lower_news, values):
    sets, mean = SETS, registry.tasks()["similarity/mean"]
    each = np.array([values(lower_news, task)["spearman"] for task in sets])
    found = values(lower_news, mean)
    assert len(sets) == 13 and found["spearman"] == pytest.approx(each.mean())
    assert found["spearman.ranked_sets"] == pytest.approx(each[[task.ranked for task in sets]].mean())


def test_tuning_sees_only_the_development_sets():
    tasks = [task for task in registry.tasks().values() if task.family == "similarity"]
    seen = [task.name for task in tasks if task.for_tuning([])]
    assert seen == ["similarity/simverb-3500", "similarity/starter-simlex"]
