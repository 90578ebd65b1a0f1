"""Writing vector files."""

import csv
import os
from pathlib import Path

import numpy as np

from ..embedding import Embedding
from ..errors import InputError
from ..io import cache
from ..io.escaping import as_cell
from . import native


def check_target(path: Path) -> None:
    """Refuse a place where saving would fail, before hours go into what is to be saved."""
    existing = next(folder for folder in path.absolute().parents if folder.exists())
    if path.is_dir() or not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{path}: cannot save a file there")


def save(embedding: Embedding, path: Path) -> None:
    """By extension: word2vec's .bin, .txt or .vec, gensim's .kv, or else our own format."""
    kind = Path(path.name.lower().removesuffix(".gz").removesuffix(".bz2").removesuffix(".xz")).suffix
    with cache.atomic(path) as draft:
        if kind not in (".bin", ".txt", ".vec", ".kv"):
            return native.write(embedding, draft)
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(embedding.dim)
        keyed.index_to_key, keyed.key_to_index = list(embedding.words), dict(embedding.words.exact)
        keyed.vectors = np.array(embedding.vectors)
        keyed.expandos["count"] = np.arange(len(embedding.words), 0, -1)  # gensim writes in this order
        if kind == ".kv":
            keyed.save(str(draft), separately=[])
        elif spaced := next((word for word in embedding.words if " " in word or "\n" in word), None):
            raise InputError(f"{path}: this format cannot hold the space in {spaced!r}. Save as .emb or .kv")
        else:
            keyed.save_word2vec_format(str(draft), binary=kind == ".bin")
    _save_labels(embedding, path.with_name(f"{path.name}.labels.tsv"))


def _save_labels(embedding: Embedding, path: Path) -> None:
    if not embedding.labels:
        return path.unlink(missing_ok=True)  # those of the vectors that were just replaced
    with cache.atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["dimension", "pole", "label", "taught words"])
        for (dim, sign), concept in sorted(embedding.labels.items()):
            side = "positive" if sign > 0 else "negative"
            writer.writerow([dim, side, as_cell(concept.name), as_cell(" ".join(concept.words))])
