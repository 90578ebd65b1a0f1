"""How well the top words of each pole belong together, and whether another seed finds the same poles.

python benchmarks/readability.py VECTORS [SECOND] [--methods A,B] [--judge FILE] [--show 12]

VECTORS is an embedding to transform, and SECOND the same trainer's with another seed. `pretrained` is the
row of the vectors as they are. Without --judge, the Google News vectors judge.

This intrusion test reads a pole by its ten top words. The ranked task, `interpretability/intrusion`, reads
every held-out word by its two strongest poles, which is harder. Both are printed.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

import harness
from harness import registry
from harness.embedding import top_rows
from harness.io import sources
from harness.method import Context
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.interpretability import judge as judges
from harness.tasks.interpretability.seeds import WORDS_A_DIMENSION, seed_match
from harness.tasks.interpretability.space import poles_in_use, shared_words

METHODS = "pretrained,cluster-rotation,concept-rotation,ica,sae"
TOP, SHOWN, QUESTIONS = 10, 5, 50


class Poles(NamedTuple):
    """Row `2 * d` is the positive side of dimension `d`, and row `2 * d + 1` its negative side."""

    words: list[str]  # those that the judge knows
    values: np.ndarray  # poles by words
    shares: np.ndarray  # of the variance
    in_use: np.ndarray  # as the ranked tasks decide it

    @classmethod
    def of(cls, embedding, judge):
        words = shared_words(embedding, judge)
        units = embedding.unit(embedding.words.rows(words))
        centred = units - units.mean(axis=0)
        values = np.stack([centred.T, -centred.T], axis=1).reshape(-1, len(words))
        variances = (np.maximum(values, 0) ** 2).sum(axis=1)
        return cls(words, values, variances / variances.sum(), poles_in_use(centred))

    def top_words(self, pole, count):
        return [self.words[row] for row in top_rows(self.values[pole], count)]


def intrusion(poles, judge):
    """Each pole's accuracy. The judge sees five of its top ten words and one from its lower half."""
    judged = judge.vectors[judge.rows(poles.words)]
    random = np.random.default_rng(0)
    shuffled = random.permutation(len(judged))  # so that ties fall at random
    half = len(judged) // 2
    accuracies = []
    for values in poles.values:
        order = shuffled[np.argsort(-values[shuffled])]
        members = random.permuted(np.tile(order[:TOP], (QUESTIONS, 1)), axis=1)[:, :SHOWN]
        intruders = random.choice(order[half:], (QUESTIONS, 1))
        questions = judged[np.hstack([intruders, members])]
        likeness = np.einsum("qwd,qd->qw", questions, questions.sum(axis=1))
        accuracies.append(100 * np.mean(likeness.argmin(axis=1) == 0))
    return np.array(accuracies)


def pole_match(first, second):
    """The percentage of top words that poles share, paired one to one and weighted by variance.

    The board's seed match pairs whole dimensions, so it also asks that the same two poles share one.
    """
    tops = [
        [set(poles.top_words(pole, WORDS_A_DIMENSION)) for pole in range(len(poles.values))]
        for poles in (first, second)
    ]
    overlap = np.array([[len(one & other) for other in tops[1]] for one in tops[0]]) / WORDS_A_DIMENSION
    weighted = overlap * np.add.outer(first.shares, second.shares) / 2
    return 100 * weighted[linear_sum_assignment(weighted, maximize=True)].sum()


def ranked(embedding, name):
    """The result of one of the board's tasks."""
    return score(embedding, ReadyTask.of(registry.tasks()[f"interpretability/{name}"]))


def transformed(embedding, name, seed):
    return registry.method(name)().apply(embedding, Context(seed))


def measure(name, first, second, judge, show):
    start = time.process_time()
    embedding = transformed(first, name, seed=1)
    seconds = time.process_time() - start

    poles = Poles.of(embedding, judge)
    accuracies = intrusion(poles, judge)
    task = ranked(embedding, "intrusion")
    figures = [
        accuracies.mean(),
        accuracies @ poles.shares,
        accuracies[::2].mean(),
        task.scores[0].value,
        ranked(embedding, "recall").scores[-1].value,
        seconds,
    ]
    if second:
        again = transformed(second, name, seed=2)
        signatures = [result.pictures[0].data for result in (task, ranked(again, "intrusion"))]
        figures += [pole_match(poles, Poles.of(again, judge)), seed_match(signatures)]
    print(f"| `{name}` | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)

    for pole in np.random.default_rng(0).permutation(np.flatnonzero(poles.in_use))[:show]:
        print(f"    {accuracies[pole]:3.0f}  {' '.join(poles.top_words(pole, TOP))}")


def load_judge(path):
    if path is None:
        return judges.load("google-news", [sources.fetch(*judges.FILES["google-news"])])
    vectors = harness.load(path)
    return judges.from_vectors(vectors.words, vectors.vectors)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vectors")
    parser.add_argument("second", nargs="?")
    parser.add_argument("--methods", default=METHODS)
    parser.add_argument("--judge", help="vectors that judge the top words; the ranked tasks keep their own")
    parser.add_argument("--show", type=int, default=0, help="print this many poles, drawn at random")
    options = parser.parse_args()

    first = harness.load(options.vectors)
    second = harness.load(options.second) if options.second else None
    judge = load_judge(options.judge)
    columns = ["Plain", "Weighted", "Positive poles", "Ranked intrusion", "Ranked recall", "CPU seconds"]
    if second:
        columns += ["Pole match", "Seed match"]
    print(f"| Method | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in options.methods.split(","):
        measure(name, first, second, judge, options.show)


if __name__ == "__main__":
    main()
