"""Analogies: a is to b as c is to which word of the whole vocabulary?"""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.io.tables import Column, TableRow, is_comment, read_all_rows, read_table
from harness.scores import HIGHER, Score, measure
from harness.stats.bootstrap import ids_of
from harness.task import Findings, Part, Task

from ..halves import check_size, in_half

COLUMNS = (
    Column("word", ("a", "word1", "w1")),
    Column("word", ("b", "word2", "w2")),
    Column("word", ("c", "word3", "w3")),
    Column("word", ("d", "word4", "w4", "target", "answer", "expected")),
)
SECTION = Column("label", ("section", "type", "category", "relation"))
ALTERNATIVES = re.compile(r"\s*[/|]\s*")


class Question(NamedTuple):
    words: tuple[str, ...]
    section: str


def read_questions(path: Path, comments_are_sections: bool = False) -> list[Question]:
    """Four words a row. Sections come from `: name` lines, or from a column."""
    rows = read_all_rows(path)
    titles = {row.line: " ".join(row.cells).strip(": ") for row in rows if row.cells[0].startswith(":")}
    if comments_are_sections:  # a remark in brackets is no part of the name
        comments = filter(is_comment, rows)
        titles = {line: " ".join(cells).partition("(")[0].strip("# ") for line, cells in comments}
    rows = [row for row in rows if row.line not in titles] or rows
    top = [row for row in rows if not is_comment(row)][:3]
    columns = _word_columns(top)
    if any(cell.lower() in SECTION.names for row in top if len(row.cells) > 4 for cell in row.cells):
        return [
            Question(tuple(cells[:4]), cells[4]) for _, cells in read_table(path, (*columns, SECTION), rows)
        ]
    starts = list(titles)
    names = ["", *titles.values()]
    table = read_table(path, columns, rows)
    sections = np.searchsorted(starts, [line for line, _ in table])
    return [
        Question(tuple(words), names[section]) for (_, words), section in zip(table, sections, strict=True)
    ]


def _word_columns(top: Sequence[TableRow]) -> Sequence[Column]:
    """Under a1, a2, b1 and b2, the letter names a pair. Where they stand as a1 b1 a2 b2, the number does."""
    for row in top:
        names = [cell.lower() for cell in row.cells if cell.lower() in ("a1", "a2", "b1", "b2")]
        if len(set(names)) == len(names) == 4:
            ordered = names if names == ["a1", "b1", "a2", "b2"] else sorted(names)
            return [Column("word", (name,)) for name in ordered]
    return COLUMNS


def question_rows(embedding: Embedding, questions: Sequence[Question]) -> Array:
    """The rows of each question's three given words and of all its answers, with -1 for an unknown word.

    `x/y` lists alternatives, unless it is a word itself. A given word is the first of them that is known.
    """
    cells = list({word for question in questions for word in question.words})
    known = {cell: [row] for cell, row in zip(cells, embedding.rows(cells).tolist(), strict=True)}
    for cell in filter(ALTERNATIVES.search, cells):
        if known[cell] == [-1]:
            rows = embedding.rows(filter(None, ALTERNATIVES.split(cell)))
            known[cell] = rows[rows >= 0].tolist() or [-1]
    most = max((len(known[question.words[3]]) for question in questions), default=1)
    table = []
    for (*given, answer), _ in questions:
        padding = known[answer][:1] * (most - len(known[answer]))
        table.append([known[word][0] for word in given] + known[answer] + padding)
    return np.array(table, np.int64).reshape(-1, 3 + most)


def pair_ids(questions: Sequence[Question]) -> Array:
    """A question crosses two pairs of words, and a set has few of those. So they are what is resampled."""
    pairs = [pair for question in questions for pair in (question.words[:2], question.words[2:])]
    names = {pair: " ".join(sorted(map(str.lower, pair))) for pair in set(pairs)}
    return ids_of(names[pair] for pair in pairs).reshape(-1, 2)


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
        known = (rows >= 0).all(axis=1)
        pairs = pair_ids(data)

        def credits(among: Embedding, questions: Array, multiply: bool = False) -> Array:
            credit = np.zeros(len(data))
            credit[known] = 100 * solve(among, questions[known], multiply)
            return credit

        def accuracy(metric: str, credit: Array, part: Array) -> Score:
            ids = np.flatnonzero(known & part)
            return measure(metric, credit[ids], ids=ids, total=part.sum(), units=pairs[ids])

        correct, everything = credits(embedding, rows), np.ones(len(data), bool)
        yield accuracy("accuracy", correct, everything)

        listed = np.unique(rows[rows >= 0])
        spellings = [embedding.words[row] for row in listed]
        own_words = Embedding(spellings, embedding.vectors[listed], rule=embedding.rule)
        hits = credits(own_words, np.searchsorted(listed, rows))
        yield measure("hit_rate", hits, ids=np.arange(len(data)), total=len(data), units=pairs, covered=known)

        if self.rule == "3cosmul":
            yield accuracy("accuracy.3cosmul", credits(embedding, rows, multiply=True), everything)
        sections = np.array([question.section for question in data], str)
        syntactic = np.char.startswith(sections, "gram")
        has_both = syntactic.any() and not syntactic.all()
        parts = {"semantic": ~syntactic, "syntactic": syntactic} if has_both else {}
        parts |= {name: sections == name for name in dict.fromkeys(sections.tolist()) if name}
        for name, part in parts.items():
            yield accuracy(f"accuracy.{name}", correct, part)

    def part_of(self, data: list[Question], part: Part) -> list[Question]:
        """Pairs of words are what is divided, so a question with a pair in each half is in neither."""
        pairs = pair_ids(data)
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
