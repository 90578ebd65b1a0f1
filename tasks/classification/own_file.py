"""A user's classification file, with one label for each text or with several."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.errors import InputError
from harness.io.tables import MISSING, Column, TableRow, is_comment, read_all_rows, read_table
from harness.scores import FLOOR

from .examples import MOST_CLASSES, Examples, checked_classes

TEXT = Column(
    "text", ("text", "sentence", "document", "content", "body", "message", "review", "comment", "node")
)
LABEL_NAMES = ("label", "class", "category", "target", "sentiment", "tag", "topic", "intent", "y")
LABEL = Column("label", (*LABEL_NAMES, "labels", "classes", "categories", "tags", "topics", "genres"))
BRACKETED = re.compile(r"\[(.*)\]|\{(.*)\}|c?\((.*)\)", re.DOTALL)  # by Python, JSON, SQL or R
QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")
NUMBERS = re.compile(r"\d+(\s+\d+)*")
ONE_NUMBER = re.compile(r"\d+(,\d+)?|\d{1,3}(,\d{3})+")  # with a decimal comma, or commas at the thousands
# Below these shares of the rows and of the texts, several labels are taken for slips.
LEAST_LISTS = 0.02
LEAST_RECURRING = 0.1

Labelled = list[tuple[str, str]]  # a text and its label cell, for each row


def read_single_label(path: Path) -> Examples:
    texts, labels = zip(*(values for _, values in read_table(path, (TEXT, LABEL))), strict=True)
    return Examples([texts], checked_classes(labels, path), None)


def read_multi_label(path: Path) -> Examples:
    """Each text once, with a row of truth values. A text without a label is left out."""
    rows = _labelled(path)
    lists = _split({cell for _, cell in rows})
    labels_of = defaultdict(set)
    for text, cell in rows:
        for label in lists[cell]:
            labels_of[text].add(label)
    if not labels_of:
        raise InputError(f"{path}: no text has a label")
    # Sorted, so that every way of writing the same labels gives the same folds.
    texts = sorted(labels_of)
    names = np.unique(checked_classes([label for text in texts for label in labels_of[text]], path)).tolist()
    column_of = {name: column for column, name in enumerate(names)}
    truth = np.zeros((len(texts), len(names)), bool)
    for row, text in enumerate(texts):
        truth[row, [column_of[label] for label in labels_of[text]]] = True
    return Examples([texts], truth, None, names=names)


def is_multi_label(path: Path) -> bool:
    try:
        rows = _labelled(path)
    except InputError:  # which reading it will report
        return False
    return _has_lists([cell for _, cell in rows]) or _has_a_row_for_each_label(rows)


def signs_of_several_labels(data: Examples) -> str:
    """What a file that is scored as single-label holds of the other kind, if anything."""
    labels = data.labels.tolist()
    lists = _split(set(labels))
    if cell := next((cell for cell in labels if len(lists[cell]) > 1), None):
        return f"{cell!r} is taken for one label"
    if count := _with_several_labels(list(zip(data.texts[0], labels, strict=True))):
        return f"Texts that recur with another label ({count:,}) are taken for examples of their own"
    return ""


def _labelled(path: Path) -> Labelled:
    rows = read_all_rows(path)
    if ragged := _nodes_with_their_labels(rows):
        return ragged
    table = read_table(path, (LABEL, TEXT), rows, skip_blank=True)
    return [(text, cell.lower()) for _, (cell, text) in table if cell not in MISSING]


def _nodes_with_their_labels(rows: Sequence[TableRow]) -> Labelled:
    """Lines of numbers of unequal length, as graph libraries write them: a node, and then its labels."""
    records = (row.cells for row in rows if not is_comment(row))
    lines = []
    for cells in records:
        if not (cells[0] and "".join(cells).isdecimal()):
            return []
        lines.append([cell for cell in cells if cell])
    if len({len(cells) for cells in lines if len(cells) > 1}) < 2:
        return []
    return [(node, label) for node, *labels in lines for label in labels]


def _has_lists(cells: list[str]) -> bool:
    """Labels recur in many combinations and in any place, unlike the parts of `men, shoes`."""
    if all(map(ONE_NUMBER.fullmatch, cells)):
        return False
    lists = _split(set(cells))
    lengths = {len(labels) for labels in lists.values() if labels}
    if len(lengths) > 1 and all(map(BRACKETED.fullmatch, lists)):
        return True
    distinct = {label for labels in lists.values() for label in labels}
    firsts = {labels[0] for labels in lists.values() if labels}
    tails = [lists[cell][1:] for cell in cells if len(lists[cell]) > 1]
    free = sum(not firsts.isdisjoint(tail) for tail in tails)
    return len(distinct) < len(lists) and 2 * free > len(tails) >= LEAST_LISTS * len(cells)


def _has_a_row_for_each_label(rows: Labelled) -> bool:
    """Where each row is one judgement, texts have equally many rows, or often get the same label again."""
    several = _with_several_labels(rows)
    rows_of = Counter(text for text, _ in rows)
    if several < max(FLOOR, LEAST_RECURRING * len(rows_of)):
        return False
    usual, texts = Counter(rows_of.values()).most_common(1)[0]
    if usual > 1 and texts > 0.9 * len(rows_of):
        return False
    repeated = len({text for (text, _), count in Counter(rows).items() if count > 1})
    return several > 5 * repeated and 2 < len({label for _, label in rows}) <= MOST_CLASSES


def _with_several_labels(rows: Labelled) -> int:
    counts = Counter(text for text, _ in set(rows) if text)
    return sum(count > 1 for count in counts.values())


def _split(cells: set[str]) -> dict[str, list[str]]:
    """Each cell's labels. A file has one separator, so the others may stand within a label."""
    separator = next((mark for mark in "|;,\n" if any(mark in cell for cell in cells)), ",")
    return {cell: _labels_in(cell, separator) for cell in cells}


def _labels_in(cell: str, separator: str) -> list[str]:
    if match := BRACKETED.fullmatch(cell):
        cell = "".join(match.groups("")).strip()
        if not QUOTED.sub("", cell).strip(", \n"):
            return [single or double for single, double in QUOTED.findall(cell) if single or double]
    if NUMBERS.fullmatch(cell):
        return cell.split()
    if separator == "\n":
        labels = cell.splitlines()
    else:
        labels = next(csv.reader([cell.replace("\n", " ")], delimiter=separator, skipinitialspace=True))
    return [label.strip() for label in labels if label.strip()]
