"""Half of the words lose their rows, and n-grams give them the same vectors back."""

import pytest

from harness import registry
from harness.cli.columns import columns_of
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import cut, score
from harness.results.boards import boards_of
from harness.results.records import Provenance, Record
from harness.scores import Score

TASKS = {
    "similarity/starter-ws": "spearman",
    "analogy/starter-google": "hit_rate",
    "categorization/starter-nouns": "neighbour_purity",
}


@pytest.fixture(scope="module")
def whole(trained):
    return trained.restrict(trained.words[:4000])


@pytest.fixture(scope="module")
def halved(whole, spelling):
    return whole.restrict(whole.words[::2]).with_subwords(spelling(whole.words[1::2], whole.vectors[1::2]))


def outcomes(embedding, task, data, last):
    """Each item's outcome and the coverage, by metric, as far as the `last`. That spares the intervals."""
    found = {}
    for each in task.score(embedding, data):
        if isinstance(each, Score):
            found[each.metric] = each.items.columns[0].round(4).tolist(), each.coverage
            if each.metric == last:
                return found


@pytest.mark.parametrize(("name", "metric"), TASKS.items())
def test_unseen_words_count_in_their_own_score_and_in_no_other(whole, halved, name, metric):
    task = registry.tasks()[name]
    data = task.load(ReadyTask.of(task).paths)
    found = outcomes(halved, task, data, f"{metric}.with_unseen")
    assert found.pop(f"{metric}.with_unseen") == outcomes(whole, task, data, metric)[metric] != found[metric]
    assert found == outcomes(halved.with_subwords(None), task, data, *task.headline)


def test_a_cut_vocabulary_has_no_unseen_words(halved):
    assert cut(halved, None).subwords and not cut(halved, halved.words[:100]).subwords


def test_the_terminal_and_the_board_show_the_score_whichever_row_comes_first(halved):
    def record(label, embedding):
        names = dict.fromkeys(["method", "label", "row_key", "embedding_key"], label)
        source = {"source": "text", "source_checksum": "text", "trained": True}
        rest = {"params": {}, "seed": 1, "threads": 1, "arguments": [], "code": {}}
        results = [score(embedding, ReadyTask.of(registry.tasks()["similarity/starter-ws"]))]
        return Record(**names, **source, **rest, embedding=Provenance(digest=label), results=results)

    records = [record("plain", halved.with_subwords(None)), record("n-grams", halved)]
    line = "similarity/starter-ws", "spearman.with_unseen"
    assert [line in column.scores for column in columns_of(records)] == [False, True]
    for chosen, shown in (records, True), (records[:1], False):
        task = boards_of(chosen)[0].tasks[line[0]]
        assert (line[1] in task.shown) == shown and list(task.headline) == ["concordance"]
