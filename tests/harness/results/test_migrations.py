"""What release 0.2.0 wrote. In the archive, expected.json holds what that release itself reported."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import harness
from harness.method import Trainer
from harness.methods import BiImp, Word2Vec
from harness.results.store import Store
from harness.tuning import storage


@pytest.fixture
def released(tmp_path, monkeypatch, fresh_cache):
    with tarfile.open(Path(__file__).with_name("released") / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "released", filter="data")
    monkeypatch.chdir(tmp_path / "released")
    return json.loads(Path("expected.json").read_text())


def test_every_score_and_embedding_of_a_store_opens(released, boards):
    store = Store("out")
    records = {record.run_id: store.record(record.run_id, outcomes=True) for record in store.summaries()}
    for row in released["results"]:
        (result,) = (each for each in records[row["run_id"]].results if each.task == row["task"])
        score = result.score(row["metric"])
        assert (score.value, score.low, score.high) == (row["value"], row["low"], row["high"]) and score.items
    assert harness.compare("word2vec", "biimp (dim=4, min_count=60, epochs=1)", out="out")

    harness.leaderboard.build("out")
    found = boards(Path("out"))
    assert all(board["earlier_rules"] and not any(row["rank"] for row in board["rows"]) for board in found)
    for run_id, record in records.items():
        run = store._client.get_run(run_id)
        assert (
            run.info.run_name.startswith(f"[superseded] {record.label}, seed") and run.inputs.dataset_inputs
        )
        assert "checksum/corpus" in run.data.params and "harness run" in run.data.tags["mlflow.note.content"]
    assert any("1 overall" in store._client.get_run(run_id).data.metrics for run_id in records)
    shutil.rmtree(store.artifacts / next(iter(records)))  # the run whose copy the later ones shared
    assert all(store.holds_embedding(record) for record in list(records.values())[1:])


def test_rescoring_trains_nothing_and_ranks_the_old_rows(released, boards, monkeypatch):
    for trainer in Trainer, Word2Vec, BiImp:
        monkeypatch.setattr(trainer, "train", None)
    report = harness.rescore("out")
    assert report.exit_status == 0 and report.records
    found = boards(Path("out"))
    assert not any(board["earlier_rules"] for board in found)
    assert {row["method"] for board in found for row in board["rows"]} == {"word2vec", "biimp"}
    assert all("similarity:pairs.csv" not in row["command"] for board in found for row in board["rows"])
    Path("pairs.csv").unlink()
    again = harness.rescore("out")
    assert not again.records and not again.failed


def test_an_embedding_a_study_and_a_baseline_open(released):
    embedding = harness.load("biimp.emb")
    found = {
        "words": len(embedding.words),
        "sum": embedding.vectors.sum(dtype=float),
        "labels": len(embedding.labels),
    }
    assert found == pytest.approx(released["embedding"])

    (folder,) = storage.folders(Path("out"))
    assert [trial.to_json() for trial in storage.trials_of(storage.load(folder))] == released["trials"]
    assert harness.run(config=folder / "best.toml", out="out").exit_status == 0

    expected = json.loads(Path("baseline.json").read_text())["scores"]
    findings = harness.check("baseline.json").findings
    assert [(each.metric, each.expected) for each in findings] == [
        (e["metric"], e["value"]) for e in expected
    ]
    assert all(each.found is not None for each in findings)
