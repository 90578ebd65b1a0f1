"""The table of pole labels that goes beside a format which cannot hold them."""

import csv
from pathlib import Path

from ..embedding import Concept, Embedding, Pole
from ..errors import InputError
from ..io import cache
from ..io.escaping import as_cell, from_cell
from ..io.tables import read_rows
from ..lexicons.concepts import is_held_out

HEADER = ["dimension", "pole", "label", "taught words"]
SIGNS = {"positive": 1, "negative": -1}


def file_beside(vectors: Path) -> Path:
    return vectors.with_name(f"{vectors.name}.labels.tsv")


def write(embedding: Embedding, path: Path) -> None:
    if not embedding.labels:
        path.unlink(missing_ok=True)  # those of the vectors that were just replaced
        return
    with cache.atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(HEADER)
        for pole, concept in sorted(embedding.labels.items()):
            side = "positive" if pole.sign > 0 else "negative"
            writer.writerow([pole.dim, side, as_cell(concept.name), as_cell(" ".join(concept.words))])


def attach(embedding: Embedding, path: Path) -> Embedding:
    labels: dict[Pole, Concept] = {}
    for line, cells in read_rows(path, ",;\t"):
        dim, side, name, words = [*cells, "", "", ""][:4]
        if dim.lower() == HEADER[0] or (not labels and not any(cells[1:])):  # the header, or a title
            continue
        if not (dim.isdecimal() and side.lower() in SIGNS and name):
            raise InputError(f"{path}, line {line}: expected a dimension, positive or negative, and a label")
        if int(dim) >= embedding.dim:
            raise InputError(f"{path}, line {line}: the vectors have no dimension {dim}")
        labels[Pole(int(dim), SIGNS[side.lower()])] = Concept(
            from_cell(name), tuple(from_cell(words).split())
        )
    holdout = not any(is_held_out(word) for concept in labels.values() for word in concept.words)
    return embedding.after_teaching(labels, holdout)
