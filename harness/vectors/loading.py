"""Reading vector files. A file is known by its content, and converted to our format once."""

import json
import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array, Embedding
from ..errors import InputError
from ..io import cache, inputs
from ..io.files import open_bytes
from ..method import EmbeddingSchema
from . import huggingface, native, sidecars, word2vec

VERSION = 1
COPY, ABOUT = "vectors.emb", "about.json"
FASTTEXT_MAGIC, PICKLE_MAGIC = struct.pack("<i", 793712314), b"\x80"


@dataclass(frozen=True)
class VectorFile:
    name: str
    checksum: str  # of the user's files
    origin: str
    files: tuple[Path, ...]
    path: Path  # a copy in our format, in the cache
    digest: str  # of that copy
    notes: list[str]

    @classmethod
    def find(cls, name: str) -> "VectorFile":
        if name.startswith("hf:"):
            title, origin, files = name, name, huggingface.fetch(name[3:])
        else:
            path = Path(name).expanduser().absolute()
            title, origin, files = path.name, str(path), [path]
            if not native.is_native(path):
                files += [each for each in sidecars.paths_beside(path) if each.exists()]
        stamps = {file: inputs.stamp(file) for file in files}
        sums = [cache.checksum(file) for file in files]
        checksum = sums[0] if len(sums) == 1 else cache.key(sums)

        def convert(draft: Path) -> None:
            notes = _convert(name, files, draft / COPY)
            inputs.refuse_changed(stamps)
            (draft / ABOUT).write_text(json.dumps([cache.checksum(draft / COPY), notes]))

        folder = cache.entry(cache.root() / "vectors" / cache.key(checksum, VERSION, ABOUT), convert)
        digest, notes = json.loads((folder / ABOUT).read_text())
        return cls(title, checksum, origin, tuple(files), folder / COPY, digest, notes)

    @cached_property
    def schema(self) -> EmbeddingSchema:
        embedding = native.read(self.path)
        return EmbeddingSchema(
            embedding.dim, frozenset(concept.name for concept in embedding.labels.values())
        )


def load(path: str | Path) -> Embedding:
    """Any vector file that --vectors reads, memory-mapped."""
    return as_embedding(path)[0]


def _convert(name: str, files: list[Path], target: Path) -> list[str]:
    """Write the vectors in our format, and return notes on what was wrong with them."""
    if name.startswith("hf:"):
        embedding, notes = _from_rows(*huggingface.read(*files), name)
    elif native.is_native(files[0]):
        embedding, notes = native.read(files[0]), []
    else:
        embedding, notes = _from_rows(*_read(files[0]), name)
        for beside in files[1:]:
            embedding = sidecars.attach(embedding, beside)
    native.write(embedding, target)
    return notes


def _read(path: Path) -> tuple[Sequence[str | bytes], Array]:
    with open_bytes(path) as file:
        start = file.read(4)
        file.seek(0)
        # fastText's first releases start with the dimension, a small number.
        is_fasttext = start == FASTTEXT_MAGIC or start[2:] == bytes(2)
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
        path = Path(vectors).expanduser()
        if path.is_file() and native.is_native(path):
            return native.read(path), []
        file = VectorFile.find(str(vectors))
        return native.read(file.path), file.notes
    if hasattr(getattr(vectors, "wv", vectors), "index_to_key"):
        return _from_rows(*_keyed_rows(vectors), "the vectors")
    if isinstance(vectors, tuple | list) and len(vectors) == 2:
        return _from_rows(list(vectors[0]), np.asarray(vectors[1], np.float32), "the vectors")
    raise InputError("give a path, gensim's KeyedVectors, an Embedding or a pair (words, array)")
