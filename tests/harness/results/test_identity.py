"""A stored number is what it says it is, whatever else is run and however a path is spelled."""

import json
import shlex
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

import harness
from harness import InputError
from harness.cli.app import app
from harness.io import cache
from harness.lexicons import concepts
from harness.methods import Word2Vec
from harness.pipeline.plan import make_plan
from harness.results.store import Store

WS = "similarity/starter-ws"
RECALL = "interpretability/starter-concepts"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def families(board):
    return {row["label"].split()[0]: row["families"] for row in board["rows"]}


def spearman(report):
    (value,) = {row["value"] for row in report.results if row["metric"] == "spearman"}
    return value


def test_a_file_is_one_task_however_it_is_spelled(quick, pairs, boards):
    pairs(), pairs("copy.csv")
    first = harness.run("word2vec", "similarity:pairs.csv", **quick)
    harness.run("binary", "similarity:./pairs.csv", **quick)
    harness.run("normalize", "similarity:copy.csv", **quick)
    (board,) = boards()
    assert all(row["rank"] and not row["missing"] for row in board["rows"]) and len(board["rows"]) == 3
    again = harness.run("word2vec", "similarity:./pairs.csv", **quick)
    assert again.records[0].run_id == first.records[0].run_id
    (same,) = (
        each for each in harness.compare("word2vec", "normalize", quick["out"]) if each.metric == "spearman"
    )
    assert (same.low, same.high) == pytest.approx((0, 0), abs=0.05)  # they were resampled alike


def test_no_later_run_changes_another_row(quick, pairs, write, boards):
    harness.run("word2vec,biimp", [WS, RECALL], **quick)
    before = boards()[0]["rows"]
    write("mine.tsv", "\n".join(f"c{n}\t{word} said says" for n, word in enumerate(["police", "army"])))
    other = quick | {"set": quick["set"] | {"interpretability.concepts": "mine.tsv"}}
    harness.run("normalize", RECALL, **other)
    harness.run("ppa", f"similarity:{pairs()}", **quick)
    assert boards()[0]["rows"] == before

    kept = families(next(board for board in boards() if "pairs.csv" in board["title"]))
    harness.run("binary", f"similarity:{pairs(variant=1)}", **quick)
    assert kept in [families(board) for board in boards()]


def test_an_edited_plugin_is_another_row_and_the_old_one_leaves_the_ranking(quick, plugin, boards):
    def run(columns):
        plugin("return embedding.with_vectors(embedding.vectors[:, :COLUMNS])", f"COLUMNS = {columns}")
        return harness.run("word2vec,extra", WS, **quick).records[1]

    def ranked():
        return sorted(row["dim"] for row in boards()[0]["rows"] if row["rank"])

    first = run(3)
    assert run(5).dim == 5 and ranked() == [5, 16]
    assert run(3).run_id == first.run_id and ranked() == [3, 16]
    plugin("return embedding")
    harness.leaderboard.build(quick["out"])
    assert ranked() == [16] and {row["unranked"] for row in boards()[0]["rows"]} == {
        "",
        "made by earlier code",
    }


def test_a_shared_version_reaches_the_keys_that_depend_on_it(quick, monkeypatch):
    def keys():
        plan = make_plan("word2vec,biimp", [WS, RECALL], quick)
        return [job.key() for job in plan.jobs] + [ready.key for ready in plan.selection.ready]

    before = keys()
    monkeypatch.setattr(concepts, "VERSION", concepts.VERSION + 1)
    assert [a == b for a, b in zip(before, keys(), strict=True)] == [True, False, True, False]


@pytest.fixture
def unrepeatable(monkeypatch):
    """Training gives other bytes each time."""
    train, random = Word2Vec.train, np.random.default_rng(0)

    def noisy(*given):
        embedding = train(*given)
        return embedding.with_vectors(embedding.vectors + random.normal(0, 0.1, embedding.vectors.shape))

    monkeypatch.setattr(Word2Vec, "train", noisy)


def test_what_is_saved_is_what_was_scored(quick, unrepeatable, fresh_cache, tmp_path):
    reported = spearman(harness.run("word2vec", WS, **quick))
    shutil.rmtree(fresh_cache)
    harness.run(
        "word2vec", WS, **quick | {"out": tmp_path / "other"}
    )  # other bytes take its place in the cache
    assert spearman(harness.run("normalize", WS, **quick)) == pytest.approx(reported, abs=0.05)
    assert spearman(harness.run("word2vec", WS, save="saved.bin", **quick)) == reported
    assert spearman(harness.evaluate("saved.bin", WS)) == reported


def test_an_embedding_that_the_store_lost_is_not_saved_under_its_old_score(quick, unrepeatable, fresh_cache):
    harness.run("word2vec", WS, **quick)
    shutil.rmtree(fresh_cache)
    (stored,) = quick["out"].rglob("embedding.emb")
    stored.write_bytes(stored.read_bytes()[:-4] + b"lost")
    reported = spearman(harness.run("word2vec", WS, save="saved.emb", **quick))
    assert spearman(harness.evaluate("saved.emb", WS)) == reported


def test_a_vocabulary_cuts_what_is_saved_too(quick, write):
    write("words.txt", "police\narmy\nnowhere-to-be-found\n")
    harness.run("word2vec", "none", vocabulary="words.txt", save="cut.emb", **quick)
    assert set(harness.load("cut.emb").words) == {"police", "army"}


def test_every_rows_command_gives_its_scores_in_an_empty_store(
    quick, pairs, write, boards, tmp_path, monkeypatch
):
    pairs("my, pairs.csv")
    write("mine.tsv", "force\tpolice army security attack\ntime\tyear week day month\n")
    config = write(
        "c.toml", "methods = ['word2vec', { method = 'random', set = { min_count = 7 } }]\nset.window = 2"
    )
    harness.run("biimp", WS, **quick | {"set": quick["set"] | {"concepts": "./mine.tsv", "holdout": True}})
    harness.run("word2vec+binary", WS, seed=[4, 5], **quick)
    harness.run("word2vec+binary", "analogy", seed=[4, 5], **quick)
    harness.run("all", WS, vocabulary="common", **quick | {"config": config})
    harness.run(
        "ppa",
        ["similarity:my, pairs.csv", "analogy"],
        **quick | {"set": quick["set"] | {"analogy.rule": "3cosmul"}},
    )
    harness.run("random", WS, save="random.txt", **quick | {"set": {"dim": 9}})
    harness.run("normalize", WS, vectors="random.txt", out=quick["out"], threads=1)
    config.write_text("set.window = 9")

    rows = [row for board in boards() for row in board["rows"]]
    assert len(rows) >= 7
    monkeypatch.chdir(tmp_path.parent)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "other cache"))
    for row in rows:
        empty = Store(tmp_path / "empty")
        for run_id in [each.run_id for each in empty.summaries()]:
            empty.delete(run_id)
        done = CliRunner().invoke(
            app, [*shlex.split(row["command"])[1:], "--out", str(empty.folder), "--json"]
        )
        assert done.exit_code == 0, done.output
        found = json.loads(done.stdout)["results"]
        for score in row["scores"]:
            values = [
                each["value"]
                for each in found
                if each["metric"] == score["metric"] and each["task"].endswith(score["task"].split(":")[-1])
            ]
            assert len(values) == len(row["seeds"]) and np.mean(values) == pytest.approx(
                score["value"], abs=1e-4
            )


def test_a_file_edited_during_a_run_is_read_as_it_was_hashed(quick, pairs, plugin, fresh_cache):
    edited = pairs("edited.csv", variant=1).read_text()
    expected = spearman(harness.run("word2vec", f"similarity:{pairs()}", **quick))
    edit = f"pathlib.Path('pairs.csv').write_text({edited!r})"
    plugin(f"{edit}; return embedding.with_vectors(2 * embedding.vectors)")
    assert spearman(harness.run("extra", "similarity:pairs.csv", **quick)) == expected
    assert spearman(harness.run("extra", "similarity:pairs.csv", **quick)) != expected


def test_a_corpus_edited_during_a_run_leaves_nothing_behind(write, lee, fresh_cache):
    corpus = write("text.txt", lee.read_bytes())
    (job,) = make_plan("word2vec", "none", {"corpus": corpus}).jobs
    corpus.write_text("other words")
    with pytest.raises(InputError, match=r"text\.txt changed while it was being read"):
        job.source.counts()
    assert not [entry for entry in (fresh_cache / "corpora").iterdir() if cache.is_whole(entry)]


def test_a_command_names_the_rows_own_files_where_they_are_now(quick, pairs, lee, write, boards, tmp_path):
    quick["corpus"] = write("text.txt", lee.read_bytes())
    harness.run("word2vec", f"similarity:{pairs()}", vocabulary="common", **quick)
    quick["corpus"] = quick["corpus"].rename("moved.txt")
    quick["out"] = quick["out"].rename(tmp_path / "moved")
    harness.run("word2vec", "similarity:pairs.csv", vocabulary="common", **quick)
    harness.run("normalize", f"similarity:{pairs('copy.csv')}", vocabulary="common", **quick)
    commands = {row["method"]: row["command"] for row in boards(quick["out"])[0]["rows"]}
    assert "pairs.csv" in commands["word2vec"] and "copy.csv" in commands["normalize"]
    assert all("moved.txt" in each and "/moved/vocabularies/" in each for each in commands.values())


def test_running_a_setting_first_does_not_hide_that_it_was_tuned(quick, write, boards):
    harness.run("word2vec", WS, **quick)
    config = write("c.toml", "extends = 'starter'\nmethods = [{ method = 'word2vec', tuned = true }]")
    harness.run("all", WS, **quick | {"config": config})
    assert [row["tuned"] for row in boards()[0]["rows"]] == [True]


def test_threads_tell_embeddings_apart_only_where_the_bytes_may_differ(quick):
    def keys(method):
        runs = [harness.run(method, "none", **quick | {"threads": count}).records[0] for count in (1, 2, 3)]
        return len({run.embedding_key for run in runs}), "--threads" in runs[-1].arguments

    assert keys("word2vec") == (1, False)
    assert keys("word2vec+normalize") == (3, True)
