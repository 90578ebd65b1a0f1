"""Nothing is lost, whatever is done to the store in MLflow's UI or on disk."""

import shutil
import subprocess
import sys

import pytest

import harness
from harness import InputError
from harness.results.store import Store

WS = "similarity/starter-ws"


def test_the_experiment_can_be_renamed_or_deleted(quick, boards):
    (first,) = harness.run("word2vec", WS, **quick).records
    store = Store(quick["out"])
    store._client.rename_experiment(store.experiment, "my study")
    assert harness.run("word2vec,random", WS, **quick).records[0].run_id == first.run_id
    assert len(boards()[0]["rows"]) == 2

    store._client.rename_experiment(store.experiment, "harness")
    store._client.delete_experiment(store.experiment)
    assert harness.run("word2vec", WS, **quick).records[0].run_id != first.run_id
    assert len(boards()[0]["rows"]) == 1
    store._client.restore_experiment(store.experiment)
    harness.leaderboard.build(quick["out"])
    assert len(boards()[0]["rows"]) == 2


def test_deleting_a_run_for_good_loses_no_other_runs_embedding(quick, boards):
    (first,) = harness.run("word2vec", WS, **quick).records
    (second,) = harness.run("word2vec", "analogy", **quick).records
    assert harness.delete(first.run_id[:8], out=quick["out"]) == [first.run_id]
    assert boards()[0]["families"] == ["analogy"]
    shutil.rmtree(quick["out"] / "artifacts" / first.run_id)  # as `mlflow gc` does
    assert Store(quick["out"]).holds_embedding(second)


def test_delete_takes_a_whole_row_and_refuses_a_doubtful_name(quick):
    harness.run("random,word2vec", WS, seed=[1, 2], **quick)
    harness.run("word2vec", WS, **quick | {"set": {"dim": 4, "epochs": 1}})
    with pytest.raises(InputError, match="could be any of these rows"):
        harness.delete("random", "word2vec", out=quick["out"])
    assert len(harness.delete("random", out=quick["out"])) == 2
    assert len(Store(quick["out"]).summaries()) == 3


def test_any_folder_can_hold_the_store(quick, tmp_path):
    name = "q?x pc%20x a#é"
    folder = tmp_path / "home" / name
    assert harness.tune("biimp", 1, WS, budget=50, **quick | {"out": folder}).report.results
    assert [path.name for path in folder.parent.iterdir()] == [name] and len(Store(folder).summaries()) == 1


def test_the_index_is_rebuilt_and_a_damaged_run_costs_only_itself(quick, boards, capsys):
    kept, damaged = harness.run("word2vec,random", WS, **quick).records
    store = Store(quick["out"])
    expected = store.summaries()
    (index,) = store.state.glob("index*")
    index.write_text('{"summaries": {')
    assert store.summaries() == expected

    shutil.rmtree(store.state)
    (store.artifacts / damaged.run_id / "artifacts/record.json").write_text("{")
    harness.leaderboard.build(quick["out"])
    assert [row["run_ids"] for row in boards()[0]["rows"]] == [[kept.run_id]]
    assert f"harness delete {damaged.run_id}" in capsys.readouterr().err
    assert harness.delete(damaged.run_id, out=quick["out"]) == [damaged.run_id]


def test_reading_and_repeating_import_nothing_heavy(out, tmp_path):
    run = ["run", "--method", "random,biimp", "--task", "similarity", "--set", "epochs=1", "--set", "dim=8"]

    def imported(words):
        command = [sys.executable, "-X", "importtime", "-m", "harness", *words, "--out", out]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
        return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}

    assert "mlflow" in imported(run)
    for words in run, ["list", "runs"], ["compare", "random", "biimp"], ["inspect", "biimp", "--dim", "0"]:
        assert not imported(words) & {"mlflow", "numba", "sklearn", "gensim", "nltk"}
