import numpy as np
import pytest

import harness
from harness import InputError
from harness.embedding import Embedding
from harness.method import Range
from harness.results.store import Store
from harness.tuning.candidates import space_of
from harness.tuning.planning import plan_study
from harness.vectors import save


@pytest.fixture
def planted(tmp_path, write):
    """Two leading axes of noise, and then five that hold the category. The default removes all seven."""
    random = np.random.default_rng(0)
    categories = np.arange(240) % 6
    vectors = random.normal(size=(240, 16)) * np.r_[30, 20, [0.5] * 14]
    vectors[:, 2:8] += 4 * np.eye(6)[categories]
    words = [f"wört{row}" for row in range(240)]
    save(Embedding(words, vectors), tmp_path / "planted.emb")
    rows = "".join(f"{word},art{category}\n" for word, category in zip(words, categories, strict=True))
    return tmp_path / "planted.emb", write("mine.csv", "text,label\n" + rows)


def test_tuning_finds_what_the_task_needs_in_any_language(planted, out, monkeypatch):
    vectors, file = planted
    monkeypatch.setattr(harness.registry.method("ppa"), "space", {"axes": Range(1, 3)})
    task = f"classification:{file}"
    study = harness.tune("ppa", 2, objective=task, vectors=vectors, language="de", out=out)
    assert study.winner.objective == max(trial.objective for trial in study.trials) > 70
    assert study.defaults.objective < 50 and study.plot.read_bytes().startswith(b"\x89PNG")

    chosen, defaults = study.report.records
    assert (chosen.tuned, defaults.tuned, defaults.params["axes"]) == (True, False, 7)
    assert {row["task"] for row in study.report.results} == {f"{task}#test"}
    first, second = (each.results[0].score("ridge_accuracy").value for each in (chosen, defaults))
    assert study.lead.value == pytest.approx(first - second) and study.lead.low > 0
    assert study.to_json()["winner"]["objective"] == study.winner.objective

    store = Store(out)
    trials = [store.record(run.info.run_id) for run in store.search(kind="trial")]
    assert {result.task for record in trials for result in record.results} == {f"{task}#tuning"}


def test_the_report_leaves_out_the_whole_of_the_objective(pairs, write, monkeypatch):
    def reported(task, objective, **options):
        plan, _ = plan_study("word2vec", task, objective, None, False, {"config": "starter"} | options)
        return plan.selection

    found = reported("similarity,categorization", "similarity/starter-ws").requests
    assert found == ["similarity/starter-ws#test", "similarity/starter-simlex", "categorization"]
    monkeypatch.chdir((path := pairs()).parent)
    assert reported(f"similarity:{path}", "similarity:pairs.csv").requests == [f"similarity:{path}#test"]
    questions = write("own.txt", "".join(f"aa{n}x bb{n}x cc{n}x dd{n}x\n" for n in range(30)))
    (ready,) = reported(None, f"analogy:{questions}", set={"analogy.rule": "3cosmul"}).ready
    assert ready.task.rule == "3cosmul"


def test_an_objective_tunes_every_step_that_is_named():
    def steps(method):
        plan, _ = plan_study(method, None, "similarity/starter-ws", None, False, {})
        return {key.partition(".")[0] for key in space_of(plan.jobs[0], {}, has_objective=True)}

    assert steps("word2vec+ppa") == {"word2vec", "ppa"} and steps("ppa") == {"ppa"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objective": "similarity"}, "one dataset or file"),
        ({"objective": "none"}, "names none"),
        ({"objective": "similarity/starter-ws#test"}, "leave out #test"),
        ({"objective": "similarity/starter-ws", "budget": 2}, "not with --objective"),
        ({"objective": "interpretability/starter-concepts"}, "cannot be divided"),
        ({"objective": "classification:lost.csv"}, "no such file"),
        ({"task": "none", "language": "de"}, "--objective classification:FILE"),
    ],
)
def test_a_senseless_goal_is_refused(options, message, lee):
    with pytest.raises(InputError, match=message):
        harness.tune("word2vec", config="starter", corpus=lee, **options)
