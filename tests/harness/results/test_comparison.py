import numpy as np
import pytest

import harness
from harness import InputError

WS = "similarity/starter-ws"


def mean_spearman(report, method):
    return np.mean([r["value"] for r in report.results if (r["method"], r["metric"]) == (method, "spearman")])


def spearman(differences):
    (found,) = (each for each in differences if each.metric == "spearman")
    return found


def test_names_pool_their_seeds_and_an_id_is_one_run(quick):
    report = harness.run("word2vec,random", WS, seed=[1, 2], **quick)
    pooled = spearman(harness.compare("word2vec", "random", out=quick["out"]))
    assert pooled.difference == pytest.approx(
        mean_spearman(report, "random") - mean_spearman(report, "word2vec")
    )
    assert pooled.low < pooled.difference < pooled.high

    first = report.records[0]
    assert spearman(harness.compare(first.run_id[:8], "random", out=quick["out"])).a == pytest.approx(
        first.results[0].score("spearman").value
    )


def test_rows_come_from_one_board_which_is_named(quick, capsys):
    report = harness.run("word2vec,random", WS, **quick)
    harness.run("random,ppa", WS, **quick | {"corpus": "starter"})
    capsys.readouterr()
    found = spearman(harness.compare("word2vec", "random", out=quick["out"]))
    assert found.b == pytest.approx(mean_spearman(report, "random"))
    said = capsys.readouterr().err
    assert "lee_background.cor" in said and report.records[1].run_id[:8] in said
    with pytest.raises(InputError, match=r"no board has both: word2vec is on lee.*; ppa is on starter"):
        harness.compare("word2vec", "ppa", out=quick["out"])


def test_a_method_with_several_rows_has_to_be_told_apart(quick):
    harness.run("word2vec,random", WS, **quick)
    harness.run("random", WS, **quick | {"set": {"dim": 4}})
    with pytest.raises(InputError, match="could be any of"):
        harness.compare("word2vec", "random", out=quick["out"])
    assert harness.compare("word2vec", "random (dim=4)", out=quick["out"])
