import csv
import io
import json

import numpy as np
import pytest

import harness
from harness.leaderboard import exports
from harness.leaderboard.ranking import boards_of
from harness.results import store
from harness.results.records import Build, Record, Result
from harness.scores import HIGHER, LOWER, measure

ITEMS = np.random.default_rng(0).normal(0, 15, 400)
ITEMS -= ITEMS.mean()


def record(label, scores, seed=1, jitter=0, **more):
    """Every row finds the same items hard, up to `jitter`."""
    results = []
    for task, value in scores.items():
        own = np.random.default_rng([*label.encode(), seed]).normal(0, 1, 400)
        score = measure(
            "m", value + ITEMS + jitter * (own - own.mean()), ids=np.arange(400), total=400
        ).estimated(task)
        scale = LOWER if task.startswith("fairness") else HIGHER
        results.append(
            Result(
                task=task,
                key=task,
                checksum="c",
                ranked="dev" not in task,
                headline={"m": scale},
                scores=[score],
            )
        )
    fields = {
        "method": label,
        "label": label,
        "row": label,
        "cell": f"{label}{seed}",
        "command": f"harness run --seed {seed} --task all",
        "params": {},
    }
    fields |= {
        "source": "text",
        "source_checksum": "s",
        "trained": True,
        "vocabulary": "v",
        "words": 9,
        "dim": 3,
        "bytes_per_word": 12,
    }
    return Record(**fields | more, seed=seed, threads=1, build=Build(digest=label), results=results)


def ranks(*records):
    return {row.label: row.rank and tuple(row.rank) for row in boards_of(records)[0].rows}


def test_pairing_separates_a_small_steady_lead_but_a_noisy_one_is_a_tie():
    steady = ranks(record("a", {"analogy/x": 50.2}), record("b", {"analogy/x": 50}))
    noisy = ranks(record("a", {"analogy/x": 50.2}, jitter=10), record("b", {"analogy/x": 50}, jitter=10))
    assert steady == {"a": (1, 1, 1), "b": (2, 2, 2)} and noisy == {"a": (1, 1, 2), "b": (2, 1, 2)}


def test_seeds_are_pooled_and_their_spread_widens_ranks():
    seeds = [record("a", {"analogy/x": value}, seed) for seed, value in enumerate([45, 51, 57])]
    (board,) = boards_of([*seeds, record("b", {"analogy/x": 50})])
    assert board.rows[0].command == "harness run --seed 0,1,2 --task all"
    assert board.rows[0].seeds == [0, 1, 2] and board.rows[0].families["overall"].value == pytest.approx(51)
    assert tuple(board.rows[0].rank) == (1, 1, 2)


@pytest.mark.parametrize(
    ("task", "poor"), [("similarity/y", 5), ("similarity/y", -30), ("analogy/y", 5), ("fairness/y", 90)]
)
def test_omitting_a_task_never_helps(task, poor):
    found = ranks(record("omits", {"analogy/x": 60}), record("whole", {"analogy/x": 60, task: poor}))
    assert found["whole"][0] == 1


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
    boards = boards_of(
        [
            record("small", {"analogy/x": 99}, vocabulary="w"),
            record("a", scores),
            record("b", scores),
            *others,
        ]
    )
    assert [[row.newest.label for row in board.rows] for board in boards] == [
        ["a", "b", "small"],
        ["d", "e"],
        ["c"],
    ]
    assert [row.rank and row.rank.value for row in boards[0].rows] == [1, 1, None]


def test_a_score_on_an_older_dataset_is_not_ranked_with_newer_ones():
    old = record("old", {"analogy/x": 99})
    old.results[0].checksum = "earlier"
    assert boards_of([record("new", {"analogy/x": 10}), old])[0].rows[1].missing == ["analogy/x m"]


def test_names_stay_text_in_markdown_and_csv():
    boards = boards_of([record("=1+1", {"analogy/x": 50}), record("</script><b>|[a](b)", {"analogy/x": 40})])
    assert r"| &lt;/script&gt;&lt;b&gt;\|\[a\](b) |" in exports.as_markdown_page(boards)
    assert [row["method"] for row in csv.DictReader(io.StringIO(exports.as_csv(boards)))] == [
        "'=1+1",
        "</script><b>|[a](b)",
    ]


def test_no_run_is_lost_to_paging_and_the_files_are_logged(out, monkeypatch):
    monkeypatch.setattr(store, "PAGE", 3)
    opened = store.Store(out)
    for index in range(8):
        opened.log(record(f"row{index}", {"analogy/x": index}), None, None)
    opened.write(record("unfinished", {"analogy/x": 99}), "result", {})
    folder = harness.leaderboard.build(out)
    rows = json.loads((folder / "leaderboard.json").read_text())["boards"][0]["rows"]
    assert [row["label"] for row in rows] == [f"row{index}" for index in range(7, -1, -1)]
    (run,) = opened.search(kind="leaderboard")
    assert {each.path for each in opened.client.list_artifacts(run.info.run_id)} == {
        path.name for path in folder.iterdir()
    }


def test_an_empty_store_says_what_to_run(out):
    folder = harness.leaderboard.build(out)
    assert all(
        "harness run --method" in (folder / name).read_text() for name in ("index.html", "leaderboard.md")
    )
