"""BATS: the time that it takes, what it shares with the other analogy sets, and what losing words gains.

python benchmarks/bats.py VECTORS
"""

import sys
import time

import numpy as np

import harness
from harness import registry
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.analogy.questions import question_rows
from harness.tasks.analogy.search import solve

QUESTIONS_AT_ONCE = 2000
ROUNDS = 3


def wrong_answers(embedding, data):
    """The set's own words that take more questions from others than they are needed in."""
    own, rows = question_rows(embedding, data).among_own_words(embedding)
    cosines = own.unit() @ own.unit().T
    gains = np.zeros(len(cosines))
    known = np.flatnonzero(rows.known)
    for block in np.array_split(known, len(known) // QUESTIONS_AT_ONCE + 1):
        given, answers, each = rows.given[block], rows.answers[rows.asked[block]], np.arange(len(block))
        merits = cosines[given[:, 1]] - cosines[given[:, 0]] + cosines[given[:, 2]]
        merits[each[:, None], given] = -np.inf
        first = merits.argmax(axis=1)
        merits[each, first] = -np.inf
        right, next_right = (
            (answers == best[:, None]).any(axis=1) for best in (first, merits.argmax(axis=1))
        )
        np.add.at(gains, first, 1.0 * next_right - right)
        np.add.at(gains, given[right], -1)
    return {own.words[row] for row in np.flatnonzero(gains > 0)}


def hit_rate(embedding, data):
    return 100 * solve(*question_rows(embedding, data).among_own_words(embedding), multiply=False).mean()


def word_sets(data):
    return [frozenset(cell.partition("/")[0].lower() for cell in question.words) for question in data]


if __name__ == "__main__":
    honest = harness.load(sys.argv[1])
    sets = {name: ReadyTask.of(registry.tasks()[f"analogy/{name}"]) for name in ("msr", "google", "bats")}
    in_bats = set(word_sets(sets["bats"].task.load(sets["bats"].paths)))
    for name, ready in sets.items():
        data = ready.task.load(ready.paths)
        embedding, before = honest, hit_rate(honest, data)
        start = time.process_time()
        score(honest, ready)
        seconds = time.process_time() - start
        for _ in range(ROUNDS):
            embedding = embedding.restrict(set(embedding.words) - wrong_answers(embedding, data))
        shared = np.mean([words in in_bats for words in word_sets(data)])
        print(
            f"{name}: {len(data):,} questions in {seconds:.1f} CPU seconds, {shared:.0%} of them in BATS. "
            f"Hit rate {before:.1f}, and {hit_rate(embedding, data) - before:+.1f} without its wrong answers"
        )
