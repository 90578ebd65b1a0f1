import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import InputError
from harness.pipeline.config import load
from harness.pipeline.selection import select_tasks
from harness.pipeline.settings import Layer
from harness.tasks.halves import in_half


def ready(name):
    (found,) = select_tasks(name, load("starter"), Layer({})).ready
    return found


def items(name):
    found = ready(name)
    return found.task.load_part(found.paths)


@given(st.lists(st.tuples(st.text("abcd", max_size=2), st.sampled_from("xyz")), min_size=1))
def test_every_name_is_in_one_half_whatever_the_order_of_the_rows(rows):
    names, groups = zip(*rows, strict=True)
    tuning, test = (
        set(itertools.compress(names, in_half(part, names, groups))) for part in ("tuning", "test")
    )
    assert tuning | test == set(names) and not tuning & test and len(test) - len(tuning) in (0, 1)
    assert np.array_equal(in_half("test", names[::-1], groups[::-1])[::-1], in_half("test", names, groups))


@pytest.mark.parametrize(
    ("task", "named", "share"),
    [
        ("similarity/starter-ws", lambda pair: [frozenset(map(str.lower, pair))], 0.48),
        ("categorization/starter-nouns", lambda row: [row[0]], 0.48),
    ],
)
def test_the_parts_share_no_pair_or_word(task, named, share):
    parts = [items(f"{task}#{part}") for part in ("tuning", "test")]
    tuning, test = ({name for item in part for name in named(item)} for part in parts)
    assert tuning.isdisjoint(test) and min(map(len, parts)) > share * len(items(task))
    assert len({ready(name).task_id for name in (task, f"{task}#tuning", f"{task}#test")}) == 3


def test_the_parts_of_an_analogy_share_no_pair_of_words(write):
    pairs = [f"aa{n}x bb{n}x" for n in range(12)]
    path = write(
        "own.txt", "".join(f"{first} {second}\n" for first, second in itertools.permutations(pairs, 2))
    )
    tuning, test = (items(f"analogy:{path}#{part}") for part in ("tuning", "test"))
    assert len(tuning) == len(test) == 6 * 5
    assert {word for each in tuning for word in each.words}.isdisjoint(
        word for each in test for word in each.words
    )


@pytest.mark.parametrize(
    ("family", "lines"),
    [
        ("classification", "great film {0},{1}\nGreat  film {0}!,{1}\n"),
        ("similarity", "ice cream{0},caf\u00e9,{0}\ncafe\u0301,ice_cream{0},{0}\n"),
        ("categorization", "ice cream{0},{1}\nIce_cream{0},{1}\n"),
        ("analogy", "ice cream{0},bb{0},cc{0},dd{0}\nice_cream{0},bb{0},cc{0}.,dd{0}\n"),
    ],
)
def test_other_spellings_of_an_item_stay_in_its_part(family, lines, write):
    path = write("own.csv", "".join(lines.format(n, "xy"[n % 2]) for n in range(100, 160)))
    tuning, test = (items(f"{family}:{path}#{part}") for part in ("tuning", "test"))
    if family == "classification":
        tuning, test = tuning.texts[0], list(itertools.compress(test.texts[0], test.scored))
    numbers = [set(re.findall(r"1\d\d", str(list(part)))) for part in (tuning, test)]
    assert all(numbers) and numbers[0].isdisjoint(numbers[1])


def test_analogies_that_share_no_pair_all_stay(write):
    path = write("own.txt", "".join(f"aa{n}x bb{n}x cc{n}x dd{n}x\n" for n in range(30)))
    assert [len(items(f"analogy:{path}#{part}")) for part in ("tuning", "test")] == [15, 15]


@pytest.mark.parametrize("labels", [["a", "b", "c"], ["a", "b", "c", "a|b", "b|c"]])
def test_the_reported_texts_have_no_say_in_the_tuning_score(labels, write, noise):
    rows = "".join(f"w{n},{labels[n % len(labels)]}\n" for n in range(90))
    task = "classification:" + str(write("a, b.csv", "text,label\n" + rows))
    test = items(f"{task}#test")
    reported = list(itertools.compress(test.texts[0], test.scored))
    assert len(reported) == 45 and set(reported).isdisjoint(items(f"{task}#tuning").texts[0])

    embedding = noise()
    vectors = embedding.vectors.copy()
    vectors[embedding.rows(reported)] = noise(45, seed=1).vectors
    for part, is_same in ("tuning", True), ("test", False):
        before, after = (
            harness.evaluate(each, f"{task}#{part}") for each in (embedding, embedding.with_vectors(vectors))
        )
        assert (before.results == after.results) == is_same


@pytest.mark.parametrize("task", ["classification/trec", "classification/sts-b"])
def test_a_published_test_set_is_the_test_part(task, mirror, trained):
    whole, tuning = items(task), items(f"{task}#tuning")
    pairs = [
        set(map(frozenset, zip(*each.texts, strict=True))) for each in (tuning, whole.only(whole.split == 2))
    ]
    assert pairs[0].isdisjoint(pairs[1]) and 0.99 < len(tuning.labels) / (whole.split != 2).sum() < 1
    assert np.array_equal(items(f"{task}#test").split, whole.split)
    assert len(harness.evaluate(trained, f"{task}#tuning").results) == 1


def test_what_cannot_be_divided_is_refused(write):
    few = write("few.csv", "".join(f"left{n},right{n},{n}\n" for n in range(12)))
    for name, message in {
        f"similarity:{few}#test": "this half of them has 6",
        "interpretability/starter-concepts#tuning": "cannot be divided",
        "similarity/starter-ws#train": "no variant #train",
    }.items():
        with pytest.raises(InputError, match=message):
            ready(name)
