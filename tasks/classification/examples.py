"""Labelled texts, and the layouts of the published files of them."""

import tarfile
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array
from harness.errors import InputError

from .protocols import DEV, FOLDS, TEST, TRAIN

THREE_WAY = (TRAIN, DEV, TEST)
TWO_WAY = (TRAIN, TEST)
MOST_CLASSES = 1000


class Examples(NamedTuple):
    texts: Sequence[Sequence[str]]  # one list, or two for pairs
    labels: Array  # one for each, or a row of truth values where they have several
    split: Array | None  # TRAIN, DEV or TEST for each; None to cross-validate
    names: Sequence[str] = ()  # of the columns of those truth values
    scored: Array | None = None  # which count in a cross-validated score, if not all

    def classes(self) -> list[str]:
        """Each example's label, or the rarest of its labels."""
        if self.labels.ndim == 1:
            return list(map(str, self.labels))
        rarest = np.where(self.labels, self.labels.sum(axis=0), np.inf).argmin(axis=1)
        return [self.names[column] for column in rarest]

    def only(self, chosen: Array) -> "Examples":
        """These examples alone, to cross-validate."""
        texts = [list(compress(side, chosen)) for side in self.texts]
        return Examples(texts, self.labels[chosen], None, self.names)


def _lines(path: Path, encoding: str = "utf-8-sig") -> list[str]:
    return path.read_text(encoding).removesuffix("\n").split("\n")  # splitlines would also cut at 0x85


def _fields(path: Path, skip: int = 0) -> list[list[str]]:
    return [line.split("\t") for line in _lines(path)[skip:]]


# Each gives (label, text) or (label, text, text) for every example in one file.
LAYOUTS: dict[str, Callable[[Path], Any]] = {
    "file a class": lambda path: [(path.name, line) for line in _lines(path, "latin-1")],
    "label text": lambda path: [line.split(" ", 1) for line in _lines(path, "latin-1")],
    "stsa": lambda path: [line.split(" ", 1) for line in _lines(path)],
    "sst-2": lambda path: [(label, text) for text, label in _fields(path)],
    "trec": lambda path: [(line.split(":")[0], line.split(" ", 1)[1]) for line in _lines(path, "latin-1")],
    "mrpc": lambda path: [(row[0], row[3], row[4]) for row in _fields(path, 1)],
    "sick-e": lambda path: [(row[4], row[1], row[2]) for row in _fields(path, 1)],
    "sick-r": lambda path: [(float(row[3]), row[1], row[2]) for row in _fields(path, 1)],
    "sts-b": lambda path: [(float(row[4]), row[5], row[6]) for row in _fields(path)],
}


def read_published(layout: str, paths: Sequence[Path], splits: Sequence[int]) -> Examples:
    parts = [list(LAYOUTS[layout](path)) for path in paths]
    labels, *texts = zip(*(example for part in parts for example in part), strict=True)
    split = np.repeat(splits, [len(part) for part in parts]) if splits else None
    return Examples(texts, np.array(labels), split)


def read_newsgroups(path: Path, groups: Sequence[str]) -> Examples:
    """Posts without their headers, which name the group."""
    posts = []
    with tarfile.open(path) as archive:
        for member in archive:
            if (file := archive.extractfile(member)) is None:
                continue
            part, group, name = member.name.split("/")[-3:]
            if group in groups:
                _, _, body = file.read().decode("latin-1").partition("\n\n")
                posts.append((TEST if part.endswith("test") else TRAIN, group, name, body))
    split, labels, _, texts = zip(*sorted(posts), strict=True)
    return Examples([texts], np.array(labels), np.array(split))


def checked_classes(labels: Sequence[str], path: Path) -> Array:
    """Labels in one letter case, if there are enough of them to cross-validate."""
    folded = [label.lower() for label in labels]
    counts = Counter(folded)
    if not 2 <= len(counts) <= MOST_CLASSES:
        raise InputError(f"{path}: {len(counts):,} distinct labels; a classifier needs 2 to {MOST_CLASSES:,}")
    if max(counts.values()) < FOLDS + 2:
        raise InputError(f"{path}: too few rows to cross-validate; some label needs at least {FOLDS + 2}")
    return np.array(folded)
