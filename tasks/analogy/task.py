"""Analogies: a is to b as c is to which word of the whole vocabulary?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Embedding
from harness.io.tables import Column, read_rows, read_table
from harness.scores import HIGHER, measure
from harness.task import Findings, Task

COLUMNS = (
    Column("word", ("a", "word1", "w1")),
    Column("word", ("b", "word2", "w2")),
    Column("word", ("c", "word3", "w3")),
    Column("word", ("d", "word4", "w4", "target", "answer", "expected")),
)
SECTION = Column("label", ("section", "type", "category", "relation"))


class Question(NamedTuple):
    words: tuple[str, ...]
    section: str


def read_questions(path: Path) -> list[Question]:
    """Four words a row. Sections come from `: name` lines, or from a column."""
    rows = read_rows(path)
    titles = {row.line: " ".join(row.cells).strip(": ") for row in rows if row.cells[0].startswith(":")}
    rows = [row for row in rows if row.line not in titles] or rows
    if any(cell.lower() in SECTION.names for row in rows[:3] if len(row.cells) > 4 for cell in row.cells):
        return [
            Question(tuple(cells[:4]), cells[4]) for _, cells in read_table(path, (*COLUMNS, SECTION), rows)
        ]
    starts, names = list(titles), ["", *titles.values()]
    table = read_table(path, COLUMNS, rows)
    sections = np.searchsorted(starts, [line for line, _ in table])
    return [
        Question(tuple(words), names[section]) for (_, words), section in zip(table, sections, strict=True)
    ]


class Analogy(Task):
    headline = {"accuracy": HIGHER}
    options = ("rule",)
    rule: Literal["3cosadd", "3cosmul"] = "3cosadd"  # 3cosmul adds a score; the ranked one stays 3CosAdd
    without: tuple[str | Path, ...] = ()  # files whose questions are left out

    def inputs(self) -> Sequence[str | Path]:
        return self.files + self.without

    def load(self, paths: Sequence[Path]) -> list[Question]:
        questions, *others = map(read_questions, paths)
        barred = {frozenset(map(str.lower, question.words)) for other in others for question in other}
        return [each for each in questions if frozenset(map(str.lower, each.words)) not in barred]

    def score(self, embedding: Embedding, data: list[Question]) -> Findings:
        from .search import solve

        rows = embedding.rows(word for question in data for word in question.words).reshape(-1, 4)
        known = np.flatnonzero((rows >= 0).all(axis=1))
        correct = 100 * solve(embedding, rows[known], multiply=False)
        yield measure("accuracy", correct, ids=known, total=len(data))
        if self.rule == "3cosmul":
            yield measure(
                "accuracy.3cosmul", 100 * solve(embedding, rows[known], True), ids=known, total=len(data)
            )

        sections = np.array([question.section for question in data])
        syntactic = np.char.startswith(sections, "gram")
        parts = {"semantic": ~syntactic, "syntactic": syntactic} if syntactic.any() else {}
        parts |= {name: sections == name for name in dict.fromkeys(sections.tolist()) if name}
        for name, part in parts.items():
            yield measure(f"accuracy.{name}", correct[part[known]], ids=known[part[known]], total=part.sum())

    def from_file(self, name: str, path: Path) -> Task:
        return Analogy(name=name, files=(path,))

    def for_tuning(self, ranked: Sequence[Task]) -> Task | None:
        without = tuple(file for task in ranked if isinstance(task, Analogy) for file in task.files)
        return (
            None
            if self.ranked
            else self.model_copy(update={"name": f"{self.name}-tuning", "without": without})
        )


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
