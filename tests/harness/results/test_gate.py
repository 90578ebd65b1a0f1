import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import harness
from harness import InputError, registry
from harness.io import cache
from harness.methods import Word2Vec
from harness.methods.core.imparting import Imparting
from harness.pipeline import config

BASELINE = config.NAMED / "ci-baseline.json"
TASKS = "similarity/starter-ws,interpretability/starter-concepts"


def dropped(verdict):
    return {(each.method, each.metric) for each in verdict.findings if each.status == "dropped"}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, lee):
    path = tmp_path_factory.mktemp("gate") / "baseline.json"
    assert harness.check(
        path, "biimp", TASKS, update=True, config="starter", corpus=lee, set={"dim": 16, "epochs": 3}
    ).passed
    return path


def test_ten_unchanged_reruns_pass_and_train_anew(recorded, tmp_path, monkeypatch):
    fit, fits = Word2Vec.fit, []
    monkeypatch.setattr(Word2Vec, "fit", lambda *given: fits.append(1) or fit(*given))
    assert [harness.check(recorded, out=tmp_path).passed for _ in range(10)] == [True] * 10
    assert len(fits) == 30
    assert ElementTree.parse(tmp_path / "check/junit.xml").getroot().get("failures") == "0"


def test_the_projects_gate_fails_on_a_flipped_imparting_sign(tmp_path, monkeypatch):
    real = Imparting.of
    monkeypatch.setattr(Imparting, "of", lambda *given: (made := real(*given))._replace(signs=-made.signs))
    verdict = harness.check(BASELINE, "biimp", "interpretability/starter-concepts", seed=1, out=tmp_path)
    assert ("biimp", "concept_recall.own_pole") in dropped(verdict)


def test_the_projects_gate_fails_on_a_halved_learning_rate(tmp_path):
    verdict = harness.check(
        BASELINE, "word2vec", "similarity,analogy", set={"learning_rate": 0.0125}, seed=1, out=tmp_path
    )
    assert ("word2vec", "loss.word2vec") in dropped(verdict)
    assert "| dropped | word2vec |" in (tmp_path / "check/summary.md").read_text()


def test_direction_missing_scores_and_unavailable_data_decide(recorded, write, tmp_path, monkeypatch, cli):
    def edited(**changes):
        baseline = json.loads(Path(recorded).read_text())
        baseline["scores"][1] |= changes
        return write("edited.json", json.dumps(baseline))

    assert harness.check(edited(value=-90, tolerance=1), out=tmp_path).passed
    assert not harness.check(edited(value=-90, tolerance=1, direction=-1), out=tmp_path).passed
    done = cli("check", "--baseline", edited(metric="gone"))
    assert done.returncode == 1 and "1 missing" in done.stderr
    monkeypatch.delenv("HARNESS_DATA", raising=False)
    assert not harness.check(recorded, task=f"{TASKS},similarity/men", out=tmp_path).passed
    with pytest.raises(InputError, match="not a baseline"):
        harness.check(write("other.json", "[]"))


def test_a_warm_cache_hides_no_fault_in_counting(lee, tmp_path, monkeypatch):
    options = {"config": "starter", "corpus": lee, "threads": 1, "set": {"dim": 8, "epochs": 3}}
    assert harness.check(tmp_path / "b.json", "glove", "none", update=True, **options).passed
    harness.run("glove", "none", out=tmp_path / "out", **options)
    entry, built = cache.entry, []
    monkeypatch.setattr(
        cache,
        "entry",
        lambda folder, build: entry(folder, lambda d: (built.append(folder.parent.name), build(d))),
    )
    assert harness.check(tmp_path / "b.json", out=tmp_path).passed
    assert {"corpora", "cooccurrences", "embeddings"} <= set(built)
    assert not list((cache.home() / "scratch").iterdir())


def test_the_gate_fails_when_coverage_falls(recorded, tmp_path):
    verdict = harness.check(recorded, set={"min_count": 6}, out=tmp_path)
    assert not verdict.passed and "less covered" in {each.status for each in verdict.findings}


def test_every_tolerance_of_the_projects_gate_can_be_exceeded():
    scales = {
        (name, metric): scale
        for name, task in registry.tasks().items()
        for metric, scale in {**task.headline, **task.secondary}.items()
    }
    scores = [each for each in json.loads(BASELINE.read_text())["scores"] if each["task"] != "training"]
    assert any(each["task"].startswith("interpretability") for each in scores)
    for each in scores:
        assert each["tolerance"] < abs(each["value"] - scales[each["task"], each["metric"]].worst)


def test_rows_and_files_are_matched_by_what_they_are(lee, write, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["{ method = 'word2vec', set = { epochs = 1 } }", "{ method = 'word2vec', set = { epochs = 9 } }"]
    config = f"corpus = '{lee}'\nthreads = 1\nset = {{ dim = 8 }}\nmethods = "
    write("rows.toml", f"{config}[{', '.join(rows)}]")
    pairs()
    assert harness.check("b.json", "all", "similarity:pairs.csv", update=True, config="rows.toml").passed
    write("rows.toml", f"{config}[{', '.join(rows[::-1])}]")
    verdict = harness.check("b.json", task="similarity:./pairs.csv")
    assert verdict.passed and all(
        each.found == pytest.approx(each.expected, abs=1e-4) for each in verdict.findings
    )
