"""What goes beside a format that holds only words and numbers, so that the file scores as the run did."""

import csv
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ..embedding import Concept, Embedding, Pole
from ..errors import InputError
from ..io import cache
from ..io.escaping import as_cell, from_cell
from ..io.tables import read_rows
from ..lexicons.concepts import is_held_out
from ..tokens.rule import TokenRule
from . import native

LABELS, TRAITS, SUBWORDS = ".labels.tsv", ".traits.json", ".subwords"
WITNESSES = 100  # words from all over the vocabulary that are kept with the n-grams, to tell whose these are
ROUNDING = 0.01  # of the largest number, which another program may have saved with fewer digits
HEADER = ["dimension", "pole", "label", "taught words"]
SIGNS = {"positive": 1, "negative": -1}


class Traits(BaseModel):
    """Written only where the labels do not imply them."""

    comparison: Literal["cosine", "jensen-shannon"]
    holdout: bool | None
    taught: list[str]
    rule: TokenRule = TokenRule()


def paths_beside(vectors: Path) -> list[Path]:
    return [vectors.with_name(vectors.name + ending) for ending in (LABELS, TRAITS, SUBWORDS)]


def write(embedding: Embedding, vectors: Path) -> None:
    labels_file, traits_file, subwords_file = paths_beside(vectors)
    for path in labels_file, traits_file, subwords_file:
        path.unlink(missing_ok=True)  # those of the vectors that were just replaced
    if embedding.labels:
        _write_labels(embedding, labels_file)
    if embedding.subwords:
        _write_subwords(embedding, subwords_file)
    implied = _labelled(Embedding(embedding.words, embedding.vectors), dict(embedding.labels))
    if _traits(embedding) != _traits(implied):
        with cache.atomic(traits_file) as draft:
            draft.write_text(json.dumps(_traits(embedding)), encoding="utf-8")


def attach(embedding: Embedding, path: Path) -> Embedding:
    """The embedding with what this file beside it says."""
    if path.name.endswith(LABELS):
        return _labelled(embedding, _read_labels(path, embedding.dim))
    if path.name.endswith(SUBWORDS):
        return _with_subwords(embedding, path)
    try:
        traits = Traits.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"{path}: {error.errors()[0]['msg']}") from None
    return replace(embedding, **dict(traits))


def _traits(embedding: Embedding) -> dict[str, Any]:
    traits: dict[str, Any] = {
        "comparison": embedding.comparison,
        "holdout": embedding.holdout,
        "taught": sorted(embedding.taught),
    }
    if embedding.rule != TokenRule():
        traits["rule"] = asdict(embedding.rule)
    return traits


def _labelled(embedding: Embedding, labels: dict[Pole, Concept]) -> Embedding:
    if not labels:
        return embedding
    holdout = not any(is_held_out(word) for concept in labels.values() for word in concept.words)
    return embedding.after_teaching(labels, holdout)


def _write_subwords(embedding: Embedding, path: Path) -> None:
    rows = slice(None, None, max(len(embedding) // WITNESSES, 1))
    few = Embedding(embedding.words[rows], embedding.vectors[rows], subwords=embedding.subwords)
    with cache.atomic(path) as draft:
        native.write(few, draft)


def _with_subwords(embedding: Embedding, path: Path) -> Embedding:
    """Another program may have replaced the vectors, and left this file."""
    if not native.is_native(path):
        raise InputError(f"{path}: not a file of character n-grams. Delete it, or save the vectors again")
    few = native.read(path)
    shared = [word for word in few.words if word in embedding.words.exact]
    saved, found = (each.vectors[each.words.rows(shared)] for each in (few, embedding))
    if not shared or few.dim != embedding.dim or abs(saved - found).max() > ROUNDING * abs(saved).max():
        raise InputError(f"{path}: these n-grams were saved with other vectors. Delete the file")
    return embedding.with_subwords(few.subwords)


def _write_labels(embedding: Embedding, path: Path) -> None:
    with cache.atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(HEADER)
        for pole, concept in sorted(embedding.labels.items()):
            side = "positive" if pole.sign > 0 else "negative"
            name = " ".join(concept.name.split())  # one made of words may hold a line break
            writer.writerow([pole.dim, side, as_cell(name), as_cell(" ".join(concept.words))])


def _read_labels(path: Path, dims: int) -> dict[Pole, Concept]:
    labels: dict[Pole, Concept] = {}
    for line, cells in read_rows(path, ",;\t"):
        dim, side, name, words = [*cells, "", "", ""][:4]
        is_header = [cell.lower() for cell in cells[:3]] == HEADER[:3]
        if is_header or (not labels and not any(cells[1:])):  # or a title
            continue
        if not (dim.isdecimal() and side.lower() in SIGNS and name):
            raise InputError(f"{path}, line {line}: expected a dimension, positive or negative, and a label")
        if int(dim) >= dims:
            raise InputError(f"{path}, line {line}: the vectors have no dimension {dim}")
        taught = tuple(from_cell(words).split())
        labels[Pole(int(dim), SIGNS[side.lower()])] = Concept(from_cell(name), taught)
    return labels
