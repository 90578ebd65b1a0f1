import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from harness import Embedding, InputError
from harness.queries import neighbours

WORDS = [f"w{index}" for index in range(300)]
RANDOM = np.random.default_rng(0)
VECTORS = (RANDOM.standard_normal((300, 12)) * RANDOM.uniform(0.1, 9, (300, 1))).astype(np.float32)
OURS = Embedding(WORDS, VECTORS)
THEIRS = KeyedVectors(12)
THEIRS.add_vectors(WORDS, VECTORS)


def assert_same(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert [cosine for _, cosine in found] == pytest.approx([cosine for _, cosine in expected], abs=1e-5)


@pytest.mark.parametrize(
    "asked",
    [
        {"positive": "w1"},
        {"positive": VECTORS[1]},
        {"positive": VECTORS[1:4]},
        {"positive": ["w1", "w2"], "topn": 3},
        {"positive": ["w1", "w2"], "negative": ["w3"]},
        {"positive": ["w1", VECTORS[2]], "negative": VECTORS[3]},
        {"positive": [("w1", 2.5), ("w2", -1), (VECTORS[3], 0.1)]},
        {"negative": "w1"},
        {"positive": "w1", "negative": [("w2", -0.5)]},
        {"positive": "w200", "restrict_vocab": 20},
        {"positive": "w1", "restrict_vocab": 5, "topn": 50},
        {"positive": "w1", "topn": 0},
    ],
)
def test_every_form_of_query_gives_gensims_answer(asked):
    assert_same(OURS.most_similar(**asked), THEIRS.most_similar(**asked))


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), max_size=9), st.integers(0, 12))
def test_a_batch_gives_gensims_answers_across_blocks(queries, topn):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "QUERIES_AT_ONCE", 4)
        patch.setattr(neighbours, "BLOCK_CELLS", 4 * 37)
        answers = OURS.most_similar_each(iter(queries), topn)
    for query, found in zip(queries, answers, strict=True):
        assert_same(found, THEIRS.most_similar(query, topn=topn))


def test_a_matrix_is_a_query_a_row_and_a_list_of_floats_is_a_vector():
    answers = OURS.most_similar_each(VECTORS[:3], 1)
    assert [found[0][0] for found in answers] == WORDS[:3]
    assert_same(OURS.most_similar(VECTORS[2].tolist(), 1), answers[2])
    assert_same(OURS.most_similar(OURS.to_frame().loc["w2"], 1), answers[2])
    assert_same(OURS.most_similar(np.array(WORDS[:2])), THEIRS.most_similar(WORDS[:2]))


def test_an_integer_is_the_word_that_spells_it():
    nodes = Embedding(map(str, range(300, 0, -1)), VECTORS)
    assert nodes.most_similar([300, (7, -2)]) == nodes.most_similar(["300", ("7", -2)])
    assert nodes.most_similar_each(np.array([300, 7])) == nodes.most_similar_each(["300", "7"])
    assert nodes.most_similar(np.ones(12, int)) == nodes.most_similar(np.ones(12))
    assert np.array_equal(nodes[300], VECTORS[0]) and 300 in nodes and 0 not in nodes


def test_zero_vectors_are_no_answers_and_ties_go_by_frequency():
    embedding = Embedding(["a", "zero", "b", "c"], [[1, 0], [0, 0], [-1, 0], [-2, 0]])
    assert embedding.most_similar("a") == [("b", -1), ("c", -1)]
    with pytest.raises(InputError, match=r"'zero'.*no neighbours"):
        embedding.most_similar("zero")


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: OURS.most_similar(), InputError, "give a word"),
        (lambda: OURS.most_similar(["w1"], ["w2"]), InputError, r"negative=\["),
        (lambda: OURS.most_similar("w1", topn=None), InputError, "topn"),
        (lambda: OURS.most_similar("w1", restrict_vocab=-1), InputError, "restrict_vocab"),
        (lambda: OURS.most_similar(np.ones(5)), InputError, "5 numbers.*has 12"),
        (lambda: OURS.most_similar(np.full(12, np.nan)), InputError, "not finite"),
        (lambda: OURS.most_similar("w1", negative="w1"), InputError, "zero"),
        (lambda: OURS.most_similar("w1", positive="w2"), TypeError, "one of them"),
        (lambda: OURS.most_similar(0.7), TypeError, "string"),
        (lambda: OURS.most_similar_each("w1"), InputError, "list of queries"),
        (lambda: OURS.most_similar_each(["w1", "w1000"]), KeyError, "'w1000'.*'w100'"),
    ],
)
def test_a_bad_query_is_named(ask, error, message):
    with pytest.raises(error, match=message):
        ask()


def test_the_similarity_of_two_words_is_gensims():
    assert OURS.similarity("w1", "w2") == pytest.approx(THEIRS.similarity("w1", "w2"), abs=1e-6)


def test_a_mappings_weights_count():
    weights = {"w1": 2, "w2": -1}
    assert_same(OURS.most_similar(weights), THEIRS.most_similar(list(weights.items())))
