from itertools import permutations

import numpy as np
import pytest

from harness import registry
from harness.embedding import Embedding
from harness.io import sources
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.analogy import search as analogies
from harness.tasks.analogy.questions import Question, Rows, question_rows, read_questions
from harness.tasks.analogy.task import Analogy


def test_analogy_equals_gensims_in_every_section_above_the_floor(trained, keyed, values):
    found = values(trained, registry.tasks()["analogy/starter-google"])
    total, sections = keyed.evaluate_word_analogies(sources.fetch("gensim:questions-words.txt"))
    assert found["accuracy"] == pytest.approx(100 * total)
    for section in sections[:-1]:
        asked = section["correct"] + section["incorrect"]
        pairs = {pair for words in asked for pair in (words[:2], words[2:])}
        expected = pytest.approx(100 * len(section["correct"]) / len(asked)) if len(pairs) >= 10 else None
        assert found.get(f"accuracy.{section['section']}") == expected


def test_the_hit_rate_is_gensims_count_among_the_sets_own_words(trained, keyed, values):
    path = sources.fetch("gensim:questions-words.txt")
    questions = read_questions(path)
    own = keyed.vectors_for_all(sorted({word.lower() for each in questions for word in each.words}))
    right = len(own.evaluate_word_analogies(path)[1][-1]["correct"])
    found = values(trained, registry.tasks()["analogy/starter-google"])
    assert found["hit_rate"] == pytest.approx(100 * right / len(questions))


def crossed(write, pairs):
    rows = "".join(f"a{m} b{m} a{n} b{n}\n" for m, n in permutations(range(pairs), 2))
    return ReadyTask.of(Analogy(name="analogy:own", files=(write("own.txt", rows),)))


def test_the_interval_follows_the_pairs_and_not_the_questions(write, noise):
    embedding = noise([f"{side}{n}" for side in "ab" for n in range(40)], 200)
    vectors = embedding.vectors.copy()
    vectors[40:60] = vectors[:20] + 0.3  # half of the pairs are regular, and the others are noise
    found = score(embedding.with_vectors(vectors), crossed(write, 40)).scores[0]
    assert 40 < found.value < 55 and 25 < found.high - found.low < 40  # 1,560 free questions would give 5


def test_many_questions_from_few_pairs_give_no_score(write, noise):
    result = score(noise([f"{side}{n}" for side in "ab" for n in range(9)]), crossed(write, 9))
    assert not result.scores and all("made from 9" in each.reason for each in result.absent)


def test_3cosmul_equals_gensims(trained, keyed, monkeypatch):
    monkeypatch.setattr(analogies, "BLOCK_CELLS", 100_000)
    given = np.random.default_rng(0).choice(2000, (60, 3), replace=False)
    answers = [
        keyed.most_similar_cosmul([trained.words[b], trained.words[c]], [trained.words[a]], 2)
        for a, b, c in given
    ]
    for place, credit in (0, 1), (1, 0):
        questions = Rows(given, np.arange(60), trained.rows(each[place][0] for each in answers)[:, None])
        assert (analogies.solve(trained, questions, multiply=True) == credit).all()


def test_analogy_shares_ties_and_passes_over_spellings_and_zero_vectors():
    rows = {"a": [1, 0], "b": [0, 1], "c": [1, 0], "B": [0, 1], "zero": [0, 0], "x": [0, -1], "y": [0, -2]}
    embedding = Embedding(rows, np.array(list(rows.values())))
    questions = question_rows(embedding, [Question(("a", "b", "c", answer), "") for answer in "xy"])
    assert analogies.solve(embedding, questions, False).tolist() == [0.5, 0.5]


def test_any_alternative_answers_a_question(write, noise, values):
    base = noise(15, 100).vectors
    words = [f"{side}{n}" for side in "ab" for n in range(15)] + ["far"]
    embedding = Embedding(words, np.vstack([base, base + 1, -np.ones(100)]))
    answers = ["b{}", "b{}/unknown", "unknown / b{}", "far/b{}", "b{}|far", "far/unknown"]
    rows = "".join(f"a{n}\tno/b{n}\ta{n + 1}\t{answers[n % 6].format(n + 1)}\n" for n in range(12))
    found = values(embedding, Analogy(name="analogy:own", files=(write("own.tsv", rows),)))
    assert found == pytest.approx({"accuracy": 100 * 10 / 12, "hit_rate": 100 * 10 / 12})


def test_a_word_with_a_slash_is_not_split(noise):
    embedding = noise(["km", "h", "km/h", "mph"])
    rows = question_rows(embedding, [Question(("km/h", "h", "mph", "km/h"), "")])
    assert (rows.given.tolist(), rows.answers.tolist()) == ([[2, 1, 3]], [[2]])
