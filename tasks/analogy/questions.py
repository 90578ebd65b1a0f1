"""Analogy questions: reading them, and finding their words in an embedding."""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.io.tables import Column, TableRow, is_comment, read_all_rows, read_table
from harness.stats.bootstrap import ids_of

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


class Rows(NamedTuple):
    """Questions as rows of an embedding, with -1 for an unknown word. Many share one long list of answers."""

    given: Array  # three a question
    asked: Array  # each question's line in `answers`
    answers: Array  # a line is filled up with its first row

    @property
    def known(self) -> Array:
        return (self.given >= 0).all(axis=1) & (self.answers[self.asked, 0] >= 0)

    def among_own_words(self, embedding: Embedding) -> tuple[Embedding, "Rows"]:
        """The embedding of just the words that they use, and their rows in that."""
        listed = np.union1d(self.given, self.answers)
        listed = listed[listed >= 0]
        own = Embedding(
            [embedding.words[row] for row in listed], embedding.vectors[listed], rule=embedding.rule
        )
        given, answers = (
            np.where(rows >= 0, np.searchsorted(listed, rows), -1) for rows in (self.given, self.answers)
        )
        return own, Rows(given, self.asked, answers)


def meanings(embedding: Embedding, questions: Sequence[Question]) -> dict[str, list[str]]:
    """The words that each cell stands for: those of its alternatives that are known, or else all of them.

    `x/y` lists alternatives, unless it is a word itself.
    """
    cells = list(dict.fromkeys(word for question in questions for word in question.words))
    found = {}
    for cell, row in zip(cells, embedding.rows(cells), strict=True):
        words = [cell] if row >= 0 else list(filter(None, ALTERNATIVES.split(cell))) or [cell]
        found[cell] = list(compress(words, embedding.rows(words) >= 0)) or words
    return found


def question_rows(embedding: Embedding, questions: Sequence[Question]) -> Rows:
    """A given word is the first of its alternatives that is known, and any of them is an answer."""
    rows = {cell: embedding.rows(words).tolist() for cell, words in meanings(embedding, questions).items()}
    given = [rows[cell][0] for question in questions for cell in question.words[:3]]
    lines: dict[str, int] = {}
    asked = [lines.setdefault(question.words[3], len(lines)) for question in questions]
    most = max((len(rows[cell]) for cell in lines), default=1)
    answers = [rows[cell] + rows[cell][:1] * (most - len(rows[cell])) for cell in lines]
    return Rows(
        given=np.array(given, np.int64).reshape(-1, 3),
        asked=np.array(asked, np.int64),
        answers=np.array(answers, np.int64).reshape(-1, most),
    )


def pair_ids(questions: Sequence[Question]) -> Array:
    """A question crosses two pairs of words, and a set has few of those. So they are what is resampled."""
    pairs = [pair for question in questions for pair in (question.words[:2], question.words[2:])]
    names = {pair: " ".join(sorted(map(str.lower, pair))) for pair in set(pairs)}
    return ids_of(names[pair] for pair in pairs).reshape(-1, 2)
