import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import harness
from harness import InputError, Vectorizer
from harness.embedding import Concept, Embedding, Pole

WORDS = ["good", "great", "bad", "awful", "rain", "snow"]
VECTORS = np.array([[1, 0], [2, 0], [-1, 0], [-2, 0], [0, 1], [0, 2]], np.float32)
EMBEDDING = Embedding(WORDS, VECTORS, {Pole(0, 1): Concept("praise", ()), Pole(0, -1): Concept("blame", ())})
TEXTS = ["Good rain!", "great snow", "great, good", "good", "bad rain", "awful snow", "awful bad", "bad"]
LIKED = [1, 1, 1, 1, 0, 0, 0, 0]


# scikit-learn runs its checks only on estimators that take numbers. These are the ones that pass no data.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
    ],
)
def test_scikit_learns_checks(check):
    getattr(estimator_checks, check)("Vectorizer", Vectorizer(EMBEDDING))


def test_fitting_changes_nothing_and_each_text_is_on_its_own():
    vectorizer = Vectorizer(EMBEDDING)
    unfitted = vectorizer.transform(TEXTS)
    assert unfitted.dtype == np.float32 and unfitted[0].tolist() == [0.5, 0.5]
    assert np.array_equal(vectorizer.fit_transform(iter(TEXTS)), unfitted)
    assert np.array_equal(vectorizer.transform(TEXTS[::-2]), unfitted[::-2])
    assert np.array_equal(vectorizer.transform(np.array([["good", "rain"]])), unfitted[:1])
    assert vectorizer.get_params() == {"embedding": EMBEDDING}
    assert np.shares_memory(clone(vectorizer).embedding.vectors, EMBEDDING.vectors)


def test_weights_can_be_read_by_name():
    pipeline = make_pipeline(Vectorizer(EMBEDDING), LogisticRegression()).fit(TEXTS, LIKED)
    weights = dict(zip(pipeline[:-1].get_feature_names_out(), pipeline[-1].coef_[0], strict=True))
    assert weights["d0 +praise -blame"] > 1 and abs(weights["d1 +snow/rain"]) < 0.01


def test_a_search_can_choose_the_embedding():
    blind = replace(EMBEDDING, vectors=np.abs(VECTORS))
    pipeline = make_pipeline(Vectorizer(blind), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__embedding": [blind, EMBEDDING]}, cv=2).fit(TEXTS, LIKED)
    assert search.best_index_ == 1 and search.best_score_ == 1


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_a_column_of_a_table(column):
    frame = pd.DataFrame({"text": TEXTS, "stars": LIKED}, index=range(10, 18))
    columns = make_column_transformer((Vectorizer(EMBEDDING), column), verbose_feature_names_out=False)
    found = columns.set_output(transform="pandas").fit_transform(frame)
    assert found.loc[10].to_dict() == {"d0 +praise -blame": 0.5, "d1 +snow/rain": 0.5}


def test_a_fitted_one_needs_its_file_no_more(tmp_path):
    EMBEDDING.save(path := tmp_path / "a.emb")
    pickled = pickle.dumps(Vectorizer(str(path)).fit(TEXTS))
    keyed = harness.load(path).to_gensim()
    path.unlink()
    assert np.array_equal(pickle.loads(pickled).transform(TEXTS), Vectorizer(keyed).fit_transform(TEXTS))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("good", "not one string"),
        (pd.DataFrame({"a": TEXTS, "b": TEXTS}), "one column"),
        (pd.Series(["good", None]), r"texts\[1\]"),
    ],
)
def test_what_is_no_list_of_texts_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        Vectorizer(EMBEDDING).fit_transform(texts)
