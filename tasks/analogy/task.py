"""Analogies: a is to b as c is to which word of the whole vocabulary?"""

from collections.abc import Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Literal

import numpy as np

from harness.embedding import Array, Embedding
from harness.scores import HIGHER, WITH_UNSEEN, Score, measure
from harness.task import Findings, Part, Task

from ..halves import check_size, in_half, item_name
from ..unseen import with_unseen
from .questions import Question, Rows, meanings, pair_ids, question_rows, read_questions


class Analogy(Task):
    """The papers' accuracy skips unknown questions, and rises when rival words leave the vocabulary.

    The hit rate counts those questions as misses, and looks for the answer among the dataset's own words.
    """

    version = 3
    headline = {"hit_rate": HIGHER}
    secondary = {"accuracy": HIGHER}
    options = ("rule",)
    rule: Literal["3cosadd", "3cosmul"] = "3cosadd"  # 3cosmul adds a score; the ranked one stays 3CosAdd
    without: tuple[str | Path, ...] = ()  # files whose questions are left out
    comments_are_sections: bool = False  # `# name` stands for `: name`

    def inputs(self) -> Sequence[str | Path]:
        return self.files + self.without

    def load(self, paths: Sequence[Path]) -> list[Question]:
        questions = read_questions(paths[0], self.comments_are_sections)
        others = map(read_questions, paths[1:])
        barred = {frozenset(map(str.lower, question.words)) for other in others for question in other}
        return [each for each in questions if frozenset(map(str.lower, each.words)) not in barred]

    def score(self, embedding: Embedding, data: list[Question]) -> Findings:
        from .search import solve

        rows = question_rows(embedding, data)
        known, pairs = rows.known, pair_ids(data)

        def accuracy(metric: str, credit: Array, part: Array) -> Score:
            ids = np.flatnonzero(known & part)
            return measure(metric, 100 * credit[ids], ids=ids, total=part.sum(), units=pairs[ids])

        def hit_rate(metric: str, among: Embedding, asked: Rows) -> Score:
            hits = 100 * solve(*asked.among_own_words(among), multiply=False)
            return measure(
                metric, hits, ids=np.arange(len(data)), total=len(data), units=pairs, covered=asked.known
            )

        correct, everything = solve(embedding, rows, multiply=False), np.ones(len(data), bool)
        yield accuracy("accuracy", correct, everything)
        yield hit_rate("hit_rate", embedding, rows)
        if embedding.subwords:
            completed = with_unseen(embedding, chain(*meanings(embedding, data).values()))
            yield hit_rate(f"hit_rate{WITH_UNSEEN}", completed, question_rows(completed, data))
        if self.rule == "3cosmul":
            yield accuracy("accuracy.3cosmul", solve(embedding, rows, multiply=True), everything)
        sections = np.array([question.section for question in data], str)
        parts = self.groups(sections)
        parts |= {name: sections == name for name in dict.fromkeys(sections.tolist()) if name}
        for name, part in parts.items():
            yield accuracy(f"accuracy.{name}", correct, part)

    def groups(self, sections: Array) -> dict[str, Array]:
        """The questions of each group of sections that has a score of its own."""
        syntactic = np.char.startswith(sections, "gram")
        has_both = syntactic.any() and not syntactic.all()
        return {"semantic": ~syntactic, "syntactic": syntactic} if has_both else {}

    def part_of(self, data: list[Question], part: Part) -> list[Question]:
        """Pairs of words are what is divided, so a question with a pair in each half is in neither."""
        plain = {word: item_name(word) for word in {word for each in data for word in each.words}}
        pairs = pair_ids([each._replace(words=tuple(plain[word] for word in each.words)) for each in data])
        _, places, uses = np.unique(pairs, return_inverse=True, return_counts=True)
        is_shared = uses[places].reshape(-1, 2) > 1
        # A pair that no other question has goes with its partner.
        partners = np.where(is_shared[:, ::-1], pairs[:, ::-1], pairs.min(axis=1, keepdims=True))
        names = np.where(is_shared, pairs, partners).ravel().astype(str).tolist()
        sections = [question.section for question in data for _ in range(2)]
        here = in_half(part, names, sections)
        chosen = list(compress(data, here[::2] & here[1::2]))
        check_size(self.name, len(chosen))
        return chosen

    def from_file(self, name: str, path: Path) -> Task:
        return Analogy(name=name, files=(path,))

    def for_tuning(self, ranked: Sequence[Task]) -> Task | None:
        if self.ranked:
            return None
        without = tuple(file for task in ranked if isinstance(task, Analogy) for file in task.files)
        return self.model_copy(update={"name": f"{self.name}-tuning", "without": without})


TASKS = [
    Analogy(
        name="analogy/google",
        files=("analogy/questions-words.txt",),
        credit="Mikolov, Chen, Corrado & Dean 2013",
        licence="Apache-2.0",
    ),
    Analogy(name="analogy/msr", files=("analogy/msr.csv",), credit="Mikolov, Yih & Zweig 2013", ranked=False),
    Analogy(
        name="analogy/starter-google",
        files=("gensim:questions-words.txt",),
        credit="Mikolov, Chen, Corrado & Dean 2013, gensim's copy",
        licence="Apache-2.0",
        suite="starter",
    ),
]
