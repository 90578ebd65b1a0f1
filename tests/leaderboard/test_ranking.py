import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.leaderboard import exports
from harness.leaderboard.differences import paired_differences
from harness.leaderboard.ranking import rank
from harness.results.boards import boards_of
from harness.results.store import Store, reader
from harness.stats import intervals

record = runpy.run_path(str(Path(__file__).with_name("records.py")))["record"]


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


def test_the_answer_says_why_a_higher_mean_does_not_lead():
    whole = record("a", {"analogy/x": 50, "fairness/x": 90})
    for other_fairness, is_explained in (None, True), (90, False):
        other = record("b", {"analogy/x": 40, "fairness/x": other_fairness})
        page = exports.as_markdown_page(rankings(whole, other))
        assert "a comes first with 30.0 points" in page
        assert ("b has a higher mean, but the two are compared without fairness" in page) is is_explained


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
    verdict = "On text, a comes first with 50.2 points, but cannot be told apart from b."
    assert verdict in exports.as_markdown_page(rankings(*records))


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


@pytest.mark.parametrize(("quality", "front"), [(50.4, ["readable"]), (60, ["good", "readable"])])
def test_a_lead_within_the_noise_is_no_trade_off(quality, front):
    found = rows(
        record("good", {"analogy/x": quality, "interpretability/y": 20}, jitter=10),
        record("readable", {"analogy/x": 50, "interpretability/y": 30}, jitter=10),
    )
    assert sorted(label for label, row in found.items() if row["on_front"]) == front


def test_corpora_of_one_name_get_boards_of_different_names():
    def titles(*corpora):
        records = [
            record(
                "a", {"analogy/x": 50}, source_checksum=f"sum{index}", arguments=words.split(), tokens=tokens
            )
            for index, (words, tokens) in enumerate(corpora)
        ]
        return [board.title for board in boards_of(records)]

    news, wiki = "--corpus /data/news/2024/text", "--corpus /data/wiki/2024/text"
    assert titles((news, 9)) == ["text"]
    assert titles((news, 9), (wiki, 9)) == ["news/2024/text", "wiki/2024/text"]
    assert titles((news, 9), (f"{news} --keep-case", 9)) == ["text", "text (--keep-case)"]
    assert titles((news, 9), (news, 1200)) == ["text (9 tokens)", "text (1,200 tokens)"]
    assert titles((news, 9), (news, 9)) == ["text (sum0)", "text (sum1)"]


def test_stacked_differences_are_those_of_each_score_alone():
    """The rows have unlike numbers of seeds, and their seeds disagree on one task only."""
    a = [record("a", {"analogy/x": 40 + 3 * seed, "fairness/y": 30}, seed, jitter=5) for seed in (1, 2, 3)]
    b = [record("b", {"analogy/x": 60, "fairness/y": 31}, seed, jitter=5) for seed in (1, 2)]
    (ranking,) = rankings(*a, *b)
    found = paired_differences(ranking)
    lines = dict(zip(found["keys"], found["pairs"]["0-1"], strict=True))
    for index, key in enumerate(["analogy/x m", "fairness/y m"]):
        draws = [np.array([each.results[index].scores[0].draws for each in row]) for row in (b, a)]
        assert lines[key][:3] == pytest.approx(intervals.difference(*draws), abs=0.005)
    assert (lines["analogy"][0], lines["fairness"][0], lines["overall"][0]) == (-14, 1, -6.5)


def test_a_rounding_error_is_no_clear_lead():
    found = rows(record("a", {"analogy/x": 50.00001}), record("b", {"analogy/x": 50}))
    assert found["a"]["tied_with"] == ["b"]


def test_families_of_unlike_datasets_have_no_difference():
    whole = record("whole", {"analogy/x": 50, "analogy/y": 10, "similarity/z": 40})
    (ranking,) = rankings(whole, record("part", {"analogy/x": 50, "similarity/z": 45}))
    found = paired_differences(ranking)
    compared = {key for key, line in zip(found["keys"], found["pairs"]["0-1"], strict=True) if line}
    assert compared == {"similarity", "analogy/x m", "similarity/z m"}


def test_no_run_is_lost_to_paging_and_the_files_are_logged(out, monkeypatch):
    monkeypatch.setattr(reader, "PAGE", 3)
    opened = Store(out)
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


def test_the_board_says_which_rows_are_centred(quick):
    harness.run("word2vec,random", "similarity/starter-ws", **quick)
    page = (quick["out"] / "leaderboard/leaderboard.md").read_text()
    (line,) = (line for line in page.splitlines() if "mean vector" in line)
    assert line.startswith("word2vec") and "random" not in line
