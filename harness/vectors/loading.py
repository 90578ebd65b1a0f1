"""Reading vector files. A file is known by its content, and converted to our format once."""

import json
import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array, Embedding
from ..errors import InputError
from ..io import cache
from ..io.files import open_bytes
from ..method import EmbeddingSchema
from . import huggingface, native, word2vec

VERSION = 1
FASTTEXT_MAGIC, PICKLE_MAGIC = struct.pack("<i", 793712314), b"\x80"


@dataclass(frozen=True)
class VectorFile:
    name: str
    checksum: str
    origin: str
    path: Path  # in our format
    notes: list[str]

    @classmethod
    def find(cls, name: str) -> "VectorFile":
        on_hub = name.startswith("hf:")
        files = huggingface.fetch(name[3:]) if on_hub else [Path(name).expanduser().absolute()]
        sums = [cache.checksum(file) for file in files]
        checksum, title = (cache.key(sums), name) if on_hub else (sums[0], files[0].name)
        origin = name if on_hub else str(files[0])
        with files[0].open("rb") as file:
            if file.read(len(native.MAGIC)) == native.MAGIC:
                return cls(title, checksum, origin, files[0], [])

        def convert(draft: Path) -> None:
            embedding, notes = _from_rows(*(huggingface.read(*files) if on_hub else _read(files[0])), name)
            native.write(embedding, draft / "vectors.emb")
            (draft / "notes.json").write_text(json.dumps(notes))

        folder = cache.entry(cache.root() / "vectors" / cache.key(checksum, VERSION), convert)
        return cls(
            title, checksum, origin, folder / "vectors.emb", json.loads((folder / "notes.json").read_text())
        )

    def outline(self) -> EmbeddingSchema:
        embedding = native.read(self.path)
        return EmbeddingSchema(
            embedding.dim, frozenset(concept.name for concept in embedding.labels.values())
        )


def load(path: str | Path) -> Embedding:
    """Any vector file that --vectors reads, memory-mapped."""
    return native.read(VectorFile.find(str(path)).path)


def _read(path: Path) -> tuple[Sequence[str | bytes], Array]:
    with open_bytes(path) as file:
        start = file.read(4)
        file.seek(0)
        is_fasttext = start == FASTTEXT_MAGIC or start[2:] == bytes(
            2
        )  # its first releases start with the dim
        if not (is_fasttext or start.startswith(PICKLE_MAGIC)):
            return word2vec.read(path, file)
    if not is_fasttext and os.environ.get("HARNESS_ALLOW_PICKLE") != "1":
        raise InputError(
            f"{path} is a pickle, which can run any code. If you trust it, set HARNESS_ALLOW_PICKLE=1"
        )
    from gensim.models import KeyedVectors, fasttext

    try:
        model = (fasttext.load_facebook_vectors if is_fasttext else KeyedVectors.load)(str(path))
        return _keyed_rows(model)
    except Exception as error:  # gensim reports a damaged file in many ways
        raise InputError(f"{path}: the model is damaged or cut short ({error!r})") from None


def _keyed_rows(model: Any) -> tuple[list[str], Array]:
    keyed = getattr(model, "wv", model)
    return [str(word) for word in keyed.index_to_key], keyed.vectors


def _from_rows(spellings: Sequence[str | bytes], vectors: Array, name: str) -> tuple[Embedding, list[str]]:
    if vectors.ndim != 2 or len(vectors) != len(spellings) or not vectors.size:
        raise InputError(f"{name}: {len(spellings)} words do not go with an array of shape {vectors.shape}")
    words = [
        word.decode(errors="surrogateescape") if isinstance(word, bytes) else str(word) for word in spellings
    ]
    notes = []
    if broken := [row for row, word in enumerate(words) if not word.isascii() and _is_broken(word)]:
        for row in broken:
            words[row] = words[row].encode(errors="surrogateescape").decode(errors="backslashreplace")
        examples = ", ".join(words[row] for row in broken[:5])
        notes.append(
            f"Words that are not valid UTF-8, kept with their bytes spelled out: {len(broken)} ({examples})."
        )
    if repeats := len(words) - len(set(words)):
        first: dict[str, int] = {}
        for row, word in enumerate(words):
            first.setdefault(word, row)
        words, vectors = list(first), vectors[list(first.values())]
        notes.append(f"Repeated words, of which the first vector is kept: {repeats}.")
    embedding = Embedding(words, vectors, counted=False)
    if not (finite := np.isfinite(embedding.norms)).all():
        raise InputError(
            f"{name}: the vector of {words[finite.argmin()]!r} holds NaN, infinity or numbers too large"
        )
    return embedding, notes


def _is_broken(word: str) -> bool:
    return any("\udc80" <= letter <= "\udcff" for letter in word)


def as_embedding(vectors: Any) -> tuple[Embedding, list[str]]:
    """Whatever `evaluate` takes, with notes on what was wrong with it."""
    if isinstance(vectors, Embedding):
        return vectors, []
    if isinstance(vectors, str | Path):
        file = VectorFile.find(str(vectors))
        return native.read(file.path), file.notes
    if hasattr(getattr(vectors, "wv", vectors), "index_to_key"):
        return _from_rows(*_keyed_rows(vectors), "the vectors")
    if isinstance(vectors, tuple | list) and len(vectors) == 2:
        return _from_rows(list(vectors[0]), np.asarray(vectors[1], np.float32), "the vectors")
    raise InputError("give a path, gensim's KeyedVectors, an Embedding or a pair (words, array)")
