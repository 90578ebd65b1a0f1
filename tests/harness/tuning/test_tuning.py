import shlex

import pytest
from typer.testing import CliRunner

import harness
from harness import InputError, registry
from harness.cli.app import app
from harness.lexicons import concepts
from harness.method import Range
from harness.methods import BiImp
from harness.pipeline.plan import make_plan
from harness.pipeline.selection import ReadyTask
from harness.results.store import Store
from harness.stats.pareto import undominated
from harness.tuning.candidates import development_tasks
from harness.tuning.search import Search

WS = "similarity/starter-ws"


def test_a_study_continues_and_its_config_reproduces_the_winner(quick, tmp_path, monkeypatch):
    first = harness.tune("biimp", 3, WS, budget=50, **quick)
    study = harness.tune("biimp", 5, WS, budget=50, **quick)
    assert study.trials[:3] == first.trials and len({trial.params["biimp.k"] for trial in study.trials}) == 5
    assert study.kept_defaults or study.winner == max(study.trials, key=lambda trial: trial.interpretability)
    assert study.plot.read_bytes().startswith(b"\x89PNG")

    store = Store(quick["out"])
    (parent,), children = store.search(kind="study"), list(store.search(kind="trial"))
    assert [run.data.tags["mlflow.parentRunId"] for run in children] == [parent.info.run_id] * 7
    assert all(
        run.data.params["holdout"] == "validation" and "harness.embedding_run" not in run.data.tags
        for run in children
    )

    words = [*shlex.split(children[0].data.tags["harness.command"])[1:], "--out", str(quick["out"])]
    assert CliRunner().invoke(app, words).exit_code == 0
    trial, repeated = store.record(children[0].info.run_id), store.record(store.summaries()[-1].run_id)
    found = [
        [score.value for each in record.results for score in each.scores] for record in (trial, repeated)
    ]
    assert trial.embedding.digest == repeated.embedding.digest and found[0] == pytest.approx(found[1])

    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "other"))
    (again,) = harness.run(config=study.config, out=tmp_path / "again").records
    assert again.params["k"] == study.winner.params["biimp.k"] and again.params["holdout"] is True
    assert again.embedding.digest == study.report.records[0].embedding.digest


def test_a_budget_that_no_trial_meets_gives_no_winner(quick, pairs, capsys):
    own = f"similarity:{pairs()}"
    study = harness.tune("biimp", 1, own, budget=-99, **quick)
    assert f"--objective {own}" in study.report.notes[0] and "not tuned for" in capsys.readouterr().err
    assert study.winner is None and study.config is None and study.front and not study.report.results


def test_a_diverged_trial_fails_alone_and_the_front_is_tested(quick, monkeypatch):
    monkeypatch.setattr(BiImp, "space", {"learning_rate": Range(1e-4, 1e3, log=True)})
    study = harness.tune("biimp", 6, WS, pareto=True, **quick)
    failed = [trial for trial in study.trials if trial.error]
    assert 0 < len(failed) < 6 and all("diverged" in trial.error for trial in failed)
    assert len(study.report.records) == len(study.front) > 0


def test_a_method_without_a_space_is_refused(quick):
    with pytest.raises(InputError, match="nothing to tune"):
        harness.tune("binary", **quick)


def test_the_front_is_what_nothing_beats():
    assert undominated([(1, 5), (2, 4), (2, 3), (0, 5), (3, 0)]) == [4, 1, 0]


@pytest.mark.parametrize("config", ["starter", "standard"])
def test_tuning_sees_no_item_of_a_ranked_score(config, lee, request):
    if config == "standard":
        request.getfixturevalue("mirror")

    def items(ready):
        data = ready.task.load(ready.paths)
        rows = data if ready.task.family == "similarity" else [each.words for each in data]
        return {frozenset(map(str.lower, row)) for row in rows}

    tuned = development_tasks(make_plan("random", "none", {"config": config, "corpus": lee}))
    seen = set().union(*(items(ready) for ready in tuned if ready.task.family != "interpretability"))
    ranked = [
        t
        for t in registry.tasks().values()
        if t.ranked and t.suite == config and t.family in ("similarity", "analogy")
    ]
    assert len(seen) > 900 and all(seen.isdisjoint(items(ReadyTask.of(task))) for task in ranked)


def test_validation_recall_ignores_held_out_words(trained, values):
    task = registry.tasks()["interpretability/starter-concepts"]
    vectors = trained.vectors.copy()
    vectors[[concepts.is_held_out(word) for word in trained.words]] *= -3
    changed = trained.with_vectors(vectors)
    assert values(changed, task.for_tuning([])) == values(trained, task.for_tuning([]))
    assert values(changed, task) != values(trained, task)


def test_the_defaults_stay_unless_a_trial_is_better_beyond_noise(quick, monkeypatch, boards):
    quick["set"] = {"dim": 32, "epochs": 2, "window": 3, "negative": 5}
    del quick["corpus"]
    monkeypatch.setattr(BiImp, "space", {"k": Range(0.099, 0.101)})
    alike = harness.tune("biimp", 3, WS, budget=50, **quick)
    assert alike.kept_defaults and alike.report.records[0].params["k"] == 0.1
    assert [row["tuned"] for row in boards()[0]["rows"]] == [False]

    monkeypatch.setattr(Search, "leads_over_defaults", lambda *_: ["interpretability"])
    monkeypatch.setattr(BiImp, "space", {"k": Range(1.0, 3.0)})
    better = harness.tune("biimp", 2, WS, budget=50, **quick)
    assert not better.kept_defaults and better.report.records[0].params["k"] >= 1
    assert sorted(row["tuned"] for row in boards()[0]["rows"]) == [False, True]
