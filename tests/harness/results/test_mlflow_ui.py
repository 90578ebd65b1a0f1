"""What MLflow's UI is given to show."""

from itertools import count
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import harness
from harness.methods import Word2Vec
from harness.results.records import Provenance, Record, Result
from harness.results.store import Store, description, pictures
from harness.scores import HIGHER, Picture, Score

WS = "similarity/starter-ws"


def test_a_run_shows_the_boards_points_its_inputs_and_its_work(quick, boards, trained, write):
    words = write("words.txt", "\n".join(trained.words[:3000]))
    options = quick | {"vocabulary": words, "set": quick["set"] | {"analogy.rule": "3cosmul", "min_count": 2}}
    (record,) = harness.run("word2vec", "similarity,analogy,categorization", **options).records
    store = Store(quick["out"])
    run = store._client.get_run(record.run_id)
    assert run.info.run_name.startswith(f"{record.label}, seed 1, {record.source}")
    assert run.data.params["analogy.rule"] == "3cosmul" and "words" in run.data.params["vocabulary"]
    assert [each.dataset.name for each in run.inputs.dataset_inputs] == [record.source]

    families = boards()[0]["rows"][0]["families"]
    assert sorted(run.data.metrics)[:3] == ["1 overall", "2 quality", "5 similarity"]
    assert run.data.metrics["1 overall"] == pytest.approx(families["overall"]["value"], abs=0.01)
    first, *_, last = store._client.get_metric_history(record.run_id, "loss")
    assert last.step == 100 and last.timestamp > first.timestamp
    work = run.data.metrics["seconds/train"] + run.data.metrics["seconds/evaluate"]
    assert (run.info.end_time - run.info.start_time) / 1000 == pytest.approx(work, abs=0.002)

    text, score = run.data.tags[description.TAG], record.results[0].score("concordance")
    assert run.data.tags["harness.command"] in text and f"{score.low:.1f} to {score.high:.1f}" in text
    assert f"{store.leaderboard_run}/artifacts/index.html" in text
    assert f"{record.run_id}/artifacts/embedding.emb" in text


def test_a_superseded_run_is_marked_for_as_long_as_it_is(quick, monkeypatch):
    def names():
        runs = (store._client.get_run(each.run_id) for each in store.summaries())
        return [run.info.run_name.startswith("[superseded] ") for run in runs]

    store = Store(quick["out"])
    harness.run("word2vec", WS, **quick)
    (wider,) = harness.run("word2vec", "similarity", **quick).records
    assert names() == [True, False]
    harness.delete(wider.run_id, out=quick["out"])
    assert names() == [False]
    monkeypatch.setattr(Word2Vec, "version", Word2Vec.version + 1)
    store.update_runs()
    assert names() == [True]


def test_a_failed_run_has_its_command_and_its_duration(quick, monkeypatch):
    monkeypatch.setattr("harness.pipeline.failure.time", SimpleNamespace(perf_counter=count(step=7).__next__))
    assert harness.run("word2vec", WS, **quick | {"set": {"dim": 16, "learning_rate": 1e5}}).failed
    (failed,) = Store(quick["out"]).search("FAILED")
    assert failed.info.end_time - failed.info.start_time == 7000
    assert "--set learning_rate=100000.0" in failed.data.tags["harness.command"]
    assert (
        failed.data.tags["harness.command"].endswith(WS) and "diverged" in failed.data.tags[description.TAG]
    )


def record_of(names, drawings=()):
    common = {"key": "", "checksum": "", "code": {}, "requested_as": "all", "ranked": True}
    found = {"headline": {"m": HIGHER}, "scores": [Score(metric="m", coverage=1)], "pictures": drawings}
    results = [Result(task=name, task_id=name, **common, **found) for name in names]
    return Record.model_construct(arguments=[], seed=1, results=results, embedding=Provenance(digest=""))


def test_users_text_stays_text_and_a_long_description_is_cut_at_a_row():
    hostile = "<script>[x](y)|&"
    drawings = [
        Picture(name="co-clusters", data={"cells": [[1, -1]], "words": [hostile]}),
        Picture(name="occupations", data={hostile: {"female_share": 30, "female_advantage": -12}}),
    ]
    record = record_of([f"fairness:../{hostile}"], drawings)
    files = dict(pictures.drawn(record))
    assert len(files) == 2 and not any("/" in name for name in files)
    assert all(hostile in ElementTree.fromstring(text).itertext() for text in files.values())
    assert r"&lt;script&gt;\[x\](y)\|&amp;" in description.of_result(record, {})

    text = description.of_result(record_of([f"analogy/set-{n}" for n in range(300)]), {})
    assert len(text) <= 5000 and " |\n\nThe other scores" in text
