import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

import harness
from harness import InputError, registry
from harness.methods import Word2Vec
from harness.pipeline import steps
from harness.results.store import Store
from harness.tasks.similarity import Similarity

WS = "similarity/starter-ws"


@pytest.fixture
def work(fresh_cache, monkeypatch):
    """The trainings and scorings that really happen."""
    done, train, score = [], Word2Vec.train, steps.score
    monkeypatch.setattr(Word2Vec, "train", lambda *given: done.append("train") or train(*given))
    monkeypatch.setattr(
        steps, "score", lambda embedding, ready: done.append(ready.task.name) or score(embedding, ready)
    )
    return done


def test_the_main_job_scores_every_family_without_data(cli, write, monkeypatch):
    monkeypatch.delenv("HARNESS_DATA", raising=False)
    write("tasks.py", "raise SystemExit('a file of the user was imported')")
    done = cli("run", "--method", "biimp", "--task", "all", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 0 and not report["unavailable"] and "tiny" in done.stderr
    assert {row["task"].split("/")[0] for row in report["results"]} == set(registry.families())
    assert all(
        row["low"] <= row["value"] <= row["high"] and row["params"]["k"] == 0.1 for row in report["results"]
    )
    assert "| biimp |" in cli("leaderboard").stdout
    shown = cli("inspect", "biimp", "--dim", "0").stdout
    assert "0+" in shown and "0-" in shown and ".n.0" in shown and "*" in shown


def test_mlflow_holds_everything(quick):
    (record,) = harness.run("biimp", WS, **quick).records
    store = Store(quick["out"])
    logged = store._client.get_run(record.run_id).data
    assert {"k": "0.1", "seed": "1", "threads": "1", "holdout": "True"}.items() <= logged.params.items()
    assert len(logged.tags["checksum/corpus"]) == len(logged.tags[f"checksum/{WS}"]) == 64
    assert logged.metrics[f"{WS}/spearman"] == record.results[0].score("spearman").value
    assert logged.metrics["seconds/train"] > 0 and logged.metrics["peak_memory_mb/train"] > 50
    assert logged.tags["version.numpy"] == np.__version__
    curve = [point.value for point in store._client.get_metric_history(record.run_id, "loss")]
    assert len(curve) > 4 and curve[-1] < curve[0]
    with store.embedding_file(record) as path:
        assert harness.load(path).labels


def test_only_what_changed_is_computed_again(quick, work, pairs, fresh_cache, monkeypatch):
    tasks = [WS, own := f"similarity:{pairs()}"]

    def again(method="word2vec,normalize", **changes):
        work.clear()
        assert harness.run(method, tasks, **quick | changes).exit_status == 0
        return list(work), len(Store(quick["out"]).summaries())

    assert again() == (["train", WS, own, WS, own], 2)
    assert again() == ([], 2)
    shutil.rmtree(fresh_cache)
    assert again() == ([], 2)
    pairs(variant=1)
    assert again("word2vec") == ([own], 3)
    assert again("word2vec", set={"dim": 8, "epochs": 2}) == (["train", WS, own], 4)
    monkeypatch.setattr(Similarity, "version", Similarity.version + 1)
    assert again("word2vec") == ([WS, own], 5)
    assert len({path.stat().st_ino for path in quick["out"].rglob("embedding.emb")}) == 3


def test_a_row_can_have_its_own_seeds_unless_the_command_names_some(quick, write):
    config = write("rows.toml", 'methods = [{ method = "word2vec", seeds = [4, 5] }, "random"]')
    for seed, expected in (None, [4, 5, 1]), (7, [7, 7]):
        report = harness.run("all", "none", **quick | {"config": config, "seed": seed})
        assert [record.seed for record in report.records] == expected


def test_a_grid_runs_every_job_though_one_diverges(quick, write):
    config = write(
        "grid.toml", 'methods = ["word2vec", "random"]\nseeds = [1, 2]\n[grid]\nlearning_rate = [0.02, 1e4]'
    )
    report = harness.run("all", WS, **quick | {"config": config})
    assert [(record.method, record.seed) for record in report.records] == [
        (m, s) for m in ("word2vec", "random") for s in (1, 2)
    ]
    assert report.exit_status == 1 and ["diverged" in each["reason"] for each in report.failed] == [
        True,
        True,
    ]
    assert len(list(Store(quick["out"]).search("FAILED"))) == 2


def test_a_common_vocabulary_cuts_every_row(quick, write):
    config = write("c.toml", 'methods = ["word2vec", {method = "random", set = {min_count = 20}}]')
    options = quick | {"config": config}
    apart = harness.run("all", WS, **options).records
    common = harness.run("all", WS, vocabulary="common", **options).records
    assert apart[0].words > apart[1].words == common[0].words and common[0].vocabulary == common[1].vocabulary


def test_an_unavailable_dataset_fails_the_run_only_if_named(quick, monkeypatch):
    monkeypatch.delenv("HARNESS_DATA", raising=False)
    named = harness.run("word2vec", [WS, "similarity/men"], **quick)
    assert named.exit_status == 1 and named.results and "Save https://" in named.unavailable[0]["reason"]
    family = harness.run("random", [WS, "analogy"], **quick | {"config": "standard", "set": {}})
    assert family.exit_status == 0 and len(family.unavailable) == 3


@pytest.mark.parametrize(
    ("method", "task", "options", "message"),
    [
        ("bimp", "all", {}, "Did you mean biimp"),
        ("biimp", "similarty", {}, "Did you mean similarity"),
        ("biimp", "men", {}, "similarity/men"),
        ("biimp", "all", {"set": {"windw": 3}}, "Did you mean window"),
        ("word2vec", "all", {"set": {"k": 1}}, "no step of this run .*has the key 'k'"),
        ("biimp", "all", {"set": {"k": "nan"}}, "k='nan'.*finite"),
        ("biimp", "all", {"set": {"dim": 0}}, "dim=0.*greater than or equal to 1"),
        ("biimp", "all", {"corpus": "nowhere.txt"}, "nowhere.txt: no such file"),
        ("biimp", "similarity:nowhere.csv", {}, "nowhere.csv: no such file"),
        ("biimp", "all", {"config": "standrd"}, "Did you mean standard"),
        ("biimp", "all", {"config": "paper"}, "add --corpus"),
        ("pretrained", "all", {}, "add --vectors"),
        ("word2vec+drop-gender", "all", {}, "needs a dimension labelled"),
        ("biimp-gender+ica+drop-gender", "all", {}, "needs a dimension labelled"),
        ("ppa+glove", "all", {}, "can only come first"),
        ("random", "all", {"corpus": ""}, "--corpus is empty"),
        ("random", "", {}, "--task is empty"),
        ("", "all", {}, "no method is given"),
        ("random", "similarity", {"set": {"analogy.rule": "3cosmul"}}, "no task of this run takes"),
        ("random", "similarity/nothing-*", {}, "unknown task"),
        ("random", "all", {"save": "x.npy"}, "cannot save as .npy"),
        ("random", "all", {"save": "x.emb.gz"}, "cannot save as .emb.gz"),
        ("random", "all", {"seed": "1,2", "save": "x.bin"}, "one embedding"),
    ],
)
def test_bad_input_is_refused_before_any_work(work, tmp_path, method, task, options, message):
    with pytest.raises(InputError, match=message):
        harness.run(method, task, out=tmp_path / "out", **options)
    assert not work and not (tmp_path / "out").exists()


def test_bad_input_is_one_line_and_status_2(cli, write):
    done = cli("run", "--config", write("my.toml", "seeds = [1]\nmethds = ['biimp']"))
    assert done.returncode == 2 and done.stdout == ""
    assert (
        done.stderr.count("\n") == 1
        and "my.toml, line 2: unknown key 'methds'. Did you mean methods" in done.stderr
    )


def test_a_task_is_given_by_its_name(trained):
    task = harness.registry.tasks()[WS]
    for given in task, [task]:
        with pytest.raises(harness.InputError, match="by its name"):
            harness.evaluate(trained, given)


def test_evaluate_takes_a_path_keyed_vectors_or_an_array(trained, tmp_path):
    harness.vectors.save(trained, path := tmp_path / "v.bin")
    forms = (
        path,
        KeyedVectors.load_word2vec_format(path, binary=True),
        (list(trained.words), np.array(trained.vectors)),
    )
    first, *others = (harness.evaluate(form, WS).results for form in forms)
    assert first[0]["value"] > 20 and others == [first, first]


def test_a_moved_store_opens_whole(quick, tmp_path):
    (record,) = harness.run("word2vec", WS, **quick).records
    moved = Store(shutil.move(quick["out"], tmp_path / "else where"))
    assert [each.run_id for each in moved.summaries()] == [record.run_id]
    assert moved.record(record.run_id).results[0].scores[0].value == record.results[0].scores[0].value
    assert harness.run("ppa", WS, **quick | {"out": moved.folder}).exit_status == 0
    assert not quick["out"].exists()


@pytest.mark.parametrize("words", [["--help"], ["list", "methods"], ["list", "tasks"]])
def test_help_and_list_import_nothing_heavy(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "harness", *words], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert (
        done.returncode == 0
        and "typer" in imported
        and not imported & {"mlflow", "numba", "sklearn", "gensim"}
    )


def test_another_package_can_add_a_method(cli, write, tmp_path, monkeypatch, lee, out):
    write(
        "site/extra.py",
        "from harness.method import Transform\n"
        "class Halve(Transform):\n"
        "    name, citation = 'halve', 'none'\n"
        "    def apply(self, embedding, context): return embedding.with_vectors(embedding.vectors[:, :32])\n",
    )
    write("site/extra-1.dist-info/METADATA", "Name: extra\nVersion: 1")
    write(
        "site/extra-1.dist-info/entry_points.txt",
        "[harness.methods]\nhalve = extra:Halve\nbroken = nowhere:Else",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    done = cli(
        "run", "--method", "random+halve", "--task", "none", "--corpus", lee, "--save", "v.emb", "--out", out
    )
    assert harness.load(tmp_path / "v.emb").dim == 32 and "Skipping the plug-in nowhere:Else" in done.stderr
