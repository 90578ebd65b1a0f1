"""What every registered task has to do, and the scores of an independent implementation."""

import csv
from pathlib import Path

import numpy as np
import pytest

from harness import registry
from harness.embedding import Embedding
from harness.errors import Unavailable
from harness.method import Context
from harness.methods import BinaryPpa
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.task import ENGLISH_SUITES

with Path(__file__).with_name("expected.csv").open() as file:
    EXPECTED = list(csv.DictReader(file))

ENGLISH = [name for name, task in registry.tasks().items() if task.suite in ENGLISH_SUITES]
# One for each way of reading. The other sets differ only in their data, which test_languages loads.
OTHERS = ["similarity/fr-multi-simlex", "similarity/fi-finnsim300", "analogy/zh-google-semantic"]


@pytest.mark.parametrize("name", ENGLISH + OTHERS)
def test_a_score_has_an_interval_and_coverage_or_a_reason_to_be_absent(name, trained, noise):
    try:
        ready = ReadyTask.of(registry.tasks()[name])
    except Unavailable:
        pytest.skip("needs its dataset under HARNESS_DATA")
    assert ready.task.credit
    if name in OTHERS:
        items = ready.task.load(ready.paths)
        trained = noise(sorted({word for item in items for word in getattr(item, "words", item)}))
    result = score(trained, ready)
    below_floor = {each.metric for each in result.absent if each.forfeited and name == "similarity/mc-30"}
    assert {each.metric for each in result.scores} | below_floor >= set(ready.task.headline)
    assert all(each.low <= each.value <= each.high and 0 < each.coverage <= 1 for each in result.scores)
    for useless in noise(["qqqxq", "zzxzz"]), Embedding(trained.words, np.zeros((len(trained.words), 3))):
        result = score(useless, ready)
        assert not result.scores and {each.metric for each in result.absent} >= set(ready.task.headline)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: " ".join(list(row.values())[:4]))
def test_scores_match_an_independent_implementation(row, google_news, lower_news, values):
    embedding = google_news if row["rows"] == "all" else lower_news
    if row["method"] == "binary-ppa":
        embedding = BinaryPpa().apply(embedding, Context())
    tolerance = 0.3 if row["method"] == "binary-ppa" or "semcat" in row["task"] else 0.05
    assert values(embedding, registry.tasks()[row["task"]])[row["metric"]] == pytest.approx(
        float(row["value"]), abs=tolerance
    )
