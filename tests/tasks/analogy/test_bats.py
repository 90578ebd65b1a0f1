from collections import Counter, defaultdict
from itertools import permutations

import numpy as np
import pytest

from harness.embedding import Embedding
from harness.pipeline.selection import ReadyTask
from harness.scores import Score
from harness.tasks.analogy.bats import BATS, SECTIONS


def test_bats_equals_a_slow_obvious_version(write):
    random = np.random.default_rng(0)
    words = [f"w{index}" for index in range(40)]
    embedding = Embedding(words[:34], random.standard_normal((34, 3)))  # six words are unknown
    units = dict(zip(embedding.words, embedding.unit(), strict=True))
    paths, outcomes = [], defaultdict(list)
    for file, section in SECTIONS.items():
        pairs = [(a, random.choice(words, random.integers(1, 6))) for a in random.permutation(words)[:5]]
        paths.append(write(file, "\n".join(f"{a}\t{'/'.join(answers)}/" for a, answers in pairs)))
        for (a, examples), (c, answers) in permutations(pairs, 2):
            b = next((word for word in examples if word in units), None)
            if {a, b, c} <= units.keys() and units.keys() & set(answers):
                target = units[b] - units[a] + units[c]
                best = max(units.keys() - {a, b, c}, key=lambda word: units[word] @ target)
                for metric in "accuracy", f"accuracy.{section.partition('.')[0]}", f"accuracy.{section}":
                    outcomes[metric].append(100 * (best in answers))
    findings = BATS.score(embedding, BATS.load(paths))
    found = {each.metric: each.items.columns[0] for each in findings if isinstance(each, Score)}
    assert len(outcomes) > 40 and 0 < np.mean(outcomes["accuracy"]) < 100
    assert all(found[metric].tolist() == expected for metric, expected in outcomes.items())
    assert found["hit_rate"].mean() == pytest.approx(sum(outcomes["accuracy"]) / (40 * 20))


def test_bats_has_98000_questions_and_is_kept_from_tuning(mirror):
    questions = BATS.load(ReadyTask.of(BATS).paths)
    assert list(Counter(question.section for question in questions).values()) == [50 * 49] * 40
    assert (("abuja", "nigeria", "amman", "jordan"), "encyclopedic.country-capital") in questions
    assert BATS.for_tuning([]) is None
