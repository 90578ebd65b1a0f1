import csv
import io
import json

import numpy as np
import pytest

import harness
from harness.leaderboard import exports
from harness.leaderboard.ranking import rank
from harness.results.boards import boards_of
from harness.results.records import Provenance, Record, Result
from harness.results.store import store
from harness.scores import HIGHER, LOWER, Absent, measure

ITEMS = np.random.default_rng(0).normal(0, 15, 400)
ITEMS -= ITEMS.mean()


def record(label, scores, seed=1, jitter=0, **more):
    """Every row finds the same items hard, up to `jitter`. A score of None is undefined."""
    results = []
    for task, value in scores.items():
        scale = LOWER if task.startswith("fairness") else HIGHER
        names = {"task": task, "task_id": task, "key": task, "requested_as": task}
        result = Result(**names, checksum=task, code={}, ranked="dev" not in task, headline={"m": scale})
        if value is None:
            result.absent.append(Absent(metric="m", reason="undefined"))
        else:
            own = np.random.default_rng([*label.encode(), seed]).normal(0, 1, 400)
            outcomes = value + ITEMS + jitter * (own - own.mean())
            result.scores.append(measure("m", outcomes, ids=np.arange(400), total=400).estimated(task))
        results.append(result)
    fields = {
        "method": label,
        "label": label,
        "row_key": label,
        "embedding_key": f"{label}{seed}",
        "code": {},
    }
    fields |= {"arguments": ["--method", label], "params": {}, "source": "text", "source_checksum": "s"}
    fields |= {"trained": True, "vocabulary": "v", "words": 9, "dim": 3, "bytes_per_word": 12}
    return Record(**fields | more, seed=seed, threads=1, embedding=Provenance(digest=label), results=results)


def rankings(*records):
    return [rank(board) for board in boards_of(records)]


def rows(*records):
    return {row["label"]: row for row in exports.describe(rankings(*records)[0])["rows"]}


def ranks(*records):
    return {label: row["rank"] and tuple(row["rank"].values()) for label, row in rows(*records).items()}


def test_pairing_separates_a_small_steady_lead_but_a_noisy_one_is_a_tie():
    steady = ranks(record("a", {"analogy/x": 50.2}), record("b", {"analogy/x": 50}))
    noisy = ranks(record("a", {"analogy/x": 50.2}, jitter=10), record("b", {"analogy/x": 50}, jitter=10))
    assert steady == {"a": (1, 1, 1), "b": (2, 2, 2)} and noisy == {"a": (1, 1, 2), "b": (2, 1, 2)}


def test_the_board_says_which_rows_cannot_be_told_apart():
    records = [
        record(label, {"analogy/x": value}, jitter=10)
        for label, value in zip("abc", [50.2, 50, 30], strict=True)
    ]
    assert {label: row["tied_with"] for label, row in rows(*records).items()} == {
        "a": ["b"],
        "b": ["a"],
        "c": [],
    }
    assert "a comes first, but cannot be told apart from: b." in exports.as_markdown_page(rankings(*records))


def test_seeds_are_pooled_and_their_spread_widens_ranks():
    seeds = [record("a", {"analogy/x": value}, seed) for seed, value in enumerate([45, 51, 57])]
    found = rows(*seeds, record("b", {"analogy/x": 50}))["a"]
    assert found["command"] == "harness run --method a --seed 0,1,2 --task analogy/x"
    assert found["families"]["overall"]["value"] == pytest.approx(51)
    assert tuple(found["rank"].values()) == (1, 1, 2)


def test_a_seed_with_fewer_tasks_does_not_move_its_row():
    whole = record("a", {"analogy/x": 50, "similarity/y": 30})
    found = rows(whole, record("a", {"analogy/x": 90}, seed=2))["a"]
    assert found["families"] == rows(whole)["a"]["families"] and "--seed 2 " in found["seeds_left_out"]


def test_a_row_that_lacks_a_task_is_incomplete_and_keeps_its_points():
    omits = record("omits", {"analogy/x": 60})
    found = rows(omits, record("whole", {"analogy/x": 60, "similarity/y": 5}))["omits"]
    assert (found["rank"], found["unranked"], found["missing"]) == (None, "incomplete", ["similarity/y"])
    assert found["remedy"] == "harness run --method omits --seed 1 --task similarity/y"
    assert found["families"] == rows(omits)["omits"]["families"] and "similarity" not in found["families"]


def test_an_undefined_score_neither_costs_nor_pays():
    found = rows(
        record("defined", {"analogy/x": 50, "analogy/y": 50, "fairness/z": 80}),
        record("undefined", {"analogy/x": 45, "analogy/y": None, "fairness/z": None}),
    )
    assert found["undefined"]["families"]["analogy"]["value"] == pytest.approx(45)
    assert [row["rank"]["value"] for row in found.values()] == [1, 2] and list(found) == [
        "defined",
        "undefined",
    ]


def test_overall_is_the_mean_of_the_printed_families():
    scores = {"analogy/x": 61, "analogy/y": 12, "similarity/z": 2, "fairness/w": 30, "analogy/dev": 99}
    found = rows(*(record("a", scores, seed, jitter=5) for seed in (1, 2)))["a"]["families"]
    printed = [found[name]["value"] for name in ("analogy", "similarity", "fairness")]
    assert printed == pytest.approx([36.5, 2, 70])
    assert found["overall"]["value"] == pytest.approx(np.mean(printed), abs=1e-4)


def test_lower_is_better_for_bias_and_development_sets_do_not_count():
    found = ranks(
        record("a", {"fairness/x": 30, "analogy/dev": 99}), record("b", {"fairness/x": 20, "analogy/dev": 1})
    )
    assert list(found) == ["b", "a"]


def test_only_like_is_ranked_with_like():
    scores = {"analogy/x": 50}
    others = [
        record("c", scores, source_checksum="other"),
        *(record(n, scores, trained=False, source_checksum=n) for n in "de"),
    ]
    found = rankings(
        record("small", {"analogy/x": 99}, vocabulary="w"), record("a", scores), record("b", scores), *others
    )
    assert [[each.row.first.label for each in ranking.standings] for ranking in found] == [
        ["a", "b", "small"],
        ["d", "e"],
        ["c"],
    ]
    assert [each.rank and each.rank.value for each in found[0].standings] == [1, 1, None]


@pytest.mark.parametrize("loss", [{"words": 8}, {"zero_words": 1}])
def test_a_row_that_loses_words_does_not_take_the_ranking_with_it(loss):
    loser = record("loses", {"analogy/x": 99}, vocabulary="w", **loss)
    assert ranks(loser, record("a", {"analogy/x": 50})) == {"a": (1, 1, 1), "loses": None}


@pytest.mark.parametrize("words", [8, 10])
def test_transforms_that_change_the_vocabulary_cannot_outvote_their_base(words):
    changed = [record(name, {"analogy/x": 99}, vocabulary="w", words=words) for name in "bc"]
    base = record("a", {"analogy/x": 50}, code={"method a": "1"})
    assert ranks(*changed, base) == {"a": (1, 1, 1), "b": None, "c": None}


def test_names_stay_text_in_markdown_and_csv():
    boards = rankings(record("=1+1", {"analogy/x": 50}), record("</script><b>|[a](b)", {"analogy/x": 40}))
    assert r"| &lt;/script&gt;&lt;b&gt;\|\[a\](b) |" in exports.as_markdown_page(boards)
    assert [row["method"] for row in csv.DictReader(io.StringIO(exports.as_csv(boards)))] == [
        "'=1+1",
        "</script><b>|[a](b)",
    ]


def test_no_run_is_lost_to_paging_and_the_files_are_logged(out, monkeypatch):
    monkeypatch.setattr(store, "PAGE", 3)
    opened = store.Store(out)
    for index in range(8):
        opened.log(record(f"row{index}", {"analogy/x": index}), {})
    opened._write(record("unfinished", {"analogy/x": 99}), end=1)
    folder = harness.leaderboard.build(out)
    rows = json.loads((folder / "leaderboard.json").read_text())["boards"][0]["rows"]
    assert [row["label"] for row in rows] == [f"row{index}" for index in range(7, -1, -1)]
    assert len(list(opened.search(kind="result"))) == 8
    (run,) = opened.search(kind="leaderboard")
    assert {each.path for each in opened._client.list_artifacts(run.info.run_id)} == {
        path.name for path in folder.iterdir()
    }


def test_an_empty_store_says_what_to_run(out):
    folder = harness.leaderboard.build(out)
    assert all(
        "harness run --method" in (folder / name).read_text() for name in ("index.html", "leaderboard.md")
    )
