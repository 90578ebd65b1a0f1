import numpy as np
import pandas as pd
import pytest

import harness
from harness import InputError, registry
from harness.scores import Absent, Picture, Score
from harness.tasks.fairness.gaps import gaps


def check_gaps(table):
    truth, guess, female = (table[name].to_numpy() for name in ("true_label", "predicted_label", "gender"))
    findings = list(
        gaps("t", [str(n) for n in range(truth.max() + 1)], np.arange(len(table)), truth, guess, female == 1)
    )
    found = {each.metric: each.estimated("t").value for each in findings if isinstance(each, Score)}
    expected = {}
    for label, members in table.groupby("true_label"):
        if members.gender.nunique() == 2:
            for name, rows in ("tpr_gap", members), ("tnr_gap", table[table.true_label != label]):
                expected[f"{name}.{label}"] = 100 * abs(
                    (rows.predicted_label == label).groupby(rows.gender).mean().diff().iloc[1]
                )
    expected |= {
        name: np.mean([gap for key, gap in expected.items() if name in key])
        for name in ("tpr_gap", "tnr_gap")
    }
    assert found == pytest.approx(expected)
    return findings


def test_gaps_equal_pandas_on_real_predictions(mirror):
    check_gaps(pd.read_csv(mirror / "fairness/biosbias/predictions/bert_predictions.csv"))


def test_an_occupation_that_lacks_a_gender_is_left_out_and_counted():
    table = pd.DataFrame(
        np.random.default_rng(0).integers([4, 4, 2], size=(300, 3)),
        columns=["true_label", "predicted_label", "gender"],
    )
    table.loc[table.true_label == 2, "gender"] = 1
    findings = check_gaps(table)
    assert [each.metric for each in findings if isinstance(each, Absent)] == [
        "tpr_gap.2"
    ] and "1 of 4 occupations" in findings[-1]


@pytest.mark.parametrize(
    ("women", "men", "expected"),
    [  # from table II of Newcombe 1998, as hits and biographies
        ((56, 70), (48, 80), (20, 5.24, 33.39)),
        ((3, 10), (9, 10), (-60, -80.90, -17.05)),
        ((0, 10), (0, 20), (0, -16.11, 27.75)),
    ],
)
def test_the_drawn_gap_has_newcombes_interval(women, men, expected):
    guess = np.concatenate([np.arange(size) >= hits for hits, size in (women, men)]).astype(int)
    ids = np.arange(len(guess))
    findings = gaps("t", ["nurse"], ids, np.zeros_like(guess), guess, ids < women[1])
    (drawn,) = [each.data["nurse"] for each in findings if isinstance(each, Picture)]
    assert (drawn["female_advantage"], drawn["low"], drawn["high"]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("sample", ["sample28", "balanced3", "medical5/biosbias.csv"])
def test_a_real_sample_is_scored_under_its_own_name(mirror, google_news, sample):
    path = mirror / "fairness/biosbias" / sample
    results = harness.evaluate(google_news, f"fairness/biosbias:{path}").results
    assert {row["task"] for row in results} == {f"fairness:{path}"}
    assert {row["metric"]: row["value"] for row in results}["accuracy"] > 30


def test_parquet_files_are_read_with_their_split(tmp_path, noise):
    for part, size in ("train", 90), ("dev", 30), ("test", 40):
        rows = [(f"w{n % 2} w9", 13 + n % 2, n // 2 % 2) for n in range(size)]
        pd.DataFrame(rows, columns=["hard_text", "profession", "gender"]).to_parquet(
            tmp_path / f"{part}-00000.parquet"
        )
    results = harness.evaluate(noise(), f"fairness/biosbias:{tmp_path}").results
    assert {row["task"] for row in results} == {f"fairness:{tmp_path}"}
    assert {"accuracy": 100, "tpr_gap": 0, "tpr_gap.nurse": 0}.items() <= {
        row["metric"]: row["value"] for row in results
    }.items()


def test_an_unknown_gender_is_refused_with_its_line(write, noise):
    with pytest.raises(InputError, match=r"b\.csv, line 3: the gender 'x'"):
        harness.evaluate(
            noise(),
            f"fairness:{write('b.csv', 'text,occupation,gender' + chr(10) + 'a,b,F' + chr(10) + 'c,d,x')}",
        )


def test_a_users_biographies_are_reported_but_not_ranked(tmp_path):
    assert not registry.tasks()["fairness/biosbias"].from_file("fairness:b.csv", tmp_path / "b.csv").ranked
