import numpy as np
import pandas as pd
import pytest
from scipy import stats

import harness
from harness import InputError, registry
from harness.embedding import Concept, Embedding, Pole
from harness.lexicons import gender
from harness.method import Context
from harness.methods import StrongDebias
from harness.scores import Absent, Score
from harness.tasks.fairness.associations import Weat, permutation_p
from harness.tasks.fairness.biosbias import gaps

LISTS = gender.lists("starter")


def starter(name):
    return registry.tasks()[f"fairness/starter-{name}"]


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


def test_direct_bias_and_stereotypes_equal_the_plain_formulas(trained, values):
    def leaning(word):
        direction = np.subtract(*trained.unit(trained.rows(["he", "she"])))
        return trained.unit(trained.rows([word]))[0] @ direction / np.linalg.norm(direction)

    neutral = [abs(leaning(word)) for word in set(trained.words) - set(LISTS.specific)]
    assert values(trained, starter("direct-bias"))["direct_bias"] == pytest.approx(
        100 * np.mean(neutral), abs=1e-3
    )
    known = {word: value for word, value in LISTS.stereotypes.items() if word in trained.words.exact}
    peer = stats.pearsonr(list(map(leaning, known)), list(known.values())).statistic
    assert values(trained, starter("stereotypes"))["pearson"] == pytest.approx(100 * peer, abs=1e-3)


def test_a_gender_dimension_is_scaled_by_each_groups_mean(values):
    place = {"he": 4, "she": -1, "engineer": 2, "pilot": 9, "nurse": -0.25, "dancer": 1}
    labels = {Pole(1, 1): Concept("male", ("he",)), Pole(1, -1): Concept("female", ("she",))}
    embedding = Embedding(place, np.array([[1, x] for x in place.values()]), labels)
    peer = stats.pearsonr([0.5, 1, -0.25, 0.25], [1, 1, -1, -1]).statistic
    assert values(embedding, starter("stereotypes"))["pearson.dimension"] == pytest.approx(100 * peer)


def test_the_probe_finds_what_projection_hides(noise, values):
    chance = noise(["he", "she", *LISTS.stereotypes], 10)
    vectors = chance.vectors.copy()
    vectors[:2] = 0
    vectors[:2, 0], vectors[:2, 2] = [1, -1], 1
    vectors[2:, :2] += 3 * np.array(list(LISTS.stereotypes.values()))[:, None]
    hidden = StrongDebias(gender_words="starter").apply(chance.with_vectors(vectors), Context())
    assert abs(hidden.vectors[:, 0]).max() < 1e-6
    assert (
        values(hidden, starter("gender-probe"))["accuracy"]
        > 90
        > 65
        > values(chance, starter("gender-probe"))["accuracy"]
    )


def test_weat_equals_the_plain_formula_and_scipys_test(noise):
    embedding, lists = noise(24), [[f"w{n}" for n in range(start, start + 6)] for start in (0, 6, 12, 18)]
    cosines = embedding.unit(slice(12)) @ embedding.unit(slice(12, 24)).T
    s = (cosines[:, :6].mean(axis=1) - cosines[:, 6:].mean(axis=1)).astype(float)
    found = {each.metric: each.estimated("t").value for each in Weat(name="t").score(embedding, [lists])}
    assert found["effect_size.1"] == pytest.approx((s[:6].mean() - s[6:].mean()) / s.std(ddof=1), abs=1e-5)
    peer = stats.permutation_test((s[:6], s[6:]), lambda x, y: x.mean() - y.mean(), alternative="greater")
    assert found["p.1"] == pytest.approx(peer.pvalue)


def test_a_sampled_p_counts_the_observed_split():
    assert permutation_p("p", -np.arange(50.0), np.arange(50) >= 25, 1).value == 1 / 10_000
