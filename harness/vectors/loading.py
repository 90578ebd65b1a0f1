"""Reading vector files. A file is known by its content, and converted to our format once."""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..embedding import Array, Embedding
from ..errors import InputError
from ..io import cache, inputs
from ..io.files import open_bytes
from ..method import EmbeddingSchema
from ..subwords import Subwords
from ..tokens.vocabulary import Vocabulary
from . import (
    affixes,
    archives,
    delimited,
    fasttext,
    huggingface,
    kinds,
    layouts,
    native,
    sidecars,
    static_models,
    word2vec,
)

VERSION = 1  # raising it retires users' stored rows
COPY_VERSION = 3  # raising it only has each file converted again
COPY, ABOUT = "vectors.emb", "about.json"


@dataclass(frozen=True)
class VectorFile:
    name: str
    checksum: str  # of the user's files, and of what was chosen from them
    origin: str
    files: tuple[Path, ...]
    path: Path  # a copy in our format, in the cache
    digest: str  # of that copy
    notes: list[str]

    @classmethod
    def find(cls, name: str) -> "VectorFile":
        choices: list[str] = []
        if os.path.isfile(Path(name).expanduser() / huggingface.WEIGHTS):
            name = f"hf:{name}"
        if name.startswith("hf:"):
            title, origin, files = name, name, huggingface.fetch(name[3:])
        else:
            path, choices = _split_choices(name)
            title, origin, files = "#".join([path.name, *choices]), "#".join([str(path), *choices]), [path]
            if not native.is_native(path):
                files += [each for each in sidecars.paths_beside(path) if each.exists()]
        stamps = {file: inputs.stamp(file) for file in files}
        sums = [cache.checksum(file) for file in files]
        checksum = sums[0] if len(sums) == 1 and not choices else cache.key(sums + choices)

        def convert(draft: Path) -> None:
            notes = _convert(name, files, choices, draft / COPY)
            inputs.refuse_changed(stamps)
            (draft / ABOUT).write_text(json.dumps([cache.checksum(draft / COPY), notes]))

        key = cache.key(checksum, VERSION, COPY_VERSION)
        folder = cache.entry(cache.root() / "vectors" / key, convert)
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


def file_named(name: str) -> Path | None:
    """The file without any choices after its name, or the weights in a model's folder, if it exists."""
    path = _split_choices(name)[0]
    return next(filter(os.path.isfile, [path, path / huggingface.WEIGHTS]), None)


def _split_choices(name: str) -> tuple[Path, list[str]]:
    """The file, and what follows it after each #: a member of an archive, a language, or `bare`."""
    parts = name.split("#")
    for count in range(len(parts), 0, -1):  # a file's own name can hold a # too
        path = Path("#".join(parts[:count])).expanduser().absolute()
        if os.path.isfile(path):
            return path, [part for part in parts[count:] if part]
    return Path(name).expanduser().absolute(), []


def _convert(name: str, files: list[Path], choices: list[str], target: Path) -> list[str]:
    """Write the vectors in our format, and return notes on what was wrong with them."""
    for file in files:
        kinds.refuse_stand_in(file)
    if name.startswith("hf:") and static_models.is_static(files[0]):
        native.write(static_models.read(*files), target)
        return []
    if name.startswith("hf:"):
        embedding, notes = _from_rows(*huggingface.read(*files[:2]), name)
        native.write(embedding, target)
        return notes
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent, ignore_cleanup_errors=True) as scratch:
        embedding, notes = _read_chosen(files[0], choices, Path(scratch))
        for beside in files[1:]:
            embedding = sidecars.attach(embedding, beside)
        native.write(embedding, target)
    return notes


def _read_chosen(path: Path, choices: list[str], scratch: Path) -> tuple[Embedding, list[str]]:
    notes: list[str] = []
    with ExitStack() as stack:
        file = stack.enter_context(open_bytes(path))
        if kinds.kind_of(path, kinds.first_bytes(file)) == "zip":
            archive = stack.enter_context(zipfile.ZipFile(file))
            wanted = choices[:1] if choices and archives.is_member(archive, choices[0]) else []
            member, notes = archives.choose(path, archive, wanted)
            file = stack.enter_context(archives.open_member(path, archive, member))
            path, choices = Path(f"{path}#{member}"), choices[len(wanted) :]
        embedding, faults = _read(path, file, scratch)
    notes += faults
    if not choices:
        notes += affixes.notes_on(embedding.words)
    for choice in choices:
        words, vectors, note = affixes.remove(embedding.words, embedding.vectors, choice, str(path))
        embedding = replace(embedding, words=Vocabulary(words), vectors=vectors, bits=None, subwords=None)
        notes.append(note)
    return embedding, notes


def _read(path: Path, file: IO[bytes], scratch: Path) -> tuple[Embedding, list[str]]:
    """`path` is what messages call the stream. It is no file if the stream is a member of an archive."""
    start = kinds.first_bytes(file)
    kind = kinds.kind_of(path, start)
    if kind == "zip":
        raise InputError(f"{path}: an archive within an archive. Unpack it first")
    if kind == "pickle":
        keys, vectors, subwords = _read_pickle(path)
        return _from_rows(keys, vectors, str(path), subwords)
    if kind == "fasttext":
        words, vectors, subwords = fasttext.read(path, _plain(path, file, start, scratch))
        return _from_rows(words, vectors, str(path), subwords)
    if kind == "native":
        plain = _plain(path, file, start, scratch)
        try:
            return native.read(plain), []
        except InputError as error:
            raise InputError(str(error).replace(str(plain), str(path))) from None
    layout, guesses = layouts.find(path, start)
    spellings: Sequence[str | bytes]
    try:
        if layout:
            spellings, vectors = delimited.read(path, delimited.as_text(file, start), layout)
        else:
            spellings, vectors = word2vec.read(path, file)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: the UTF-16 text is damaged or cut short ({error.reason})") from None
    embedding, notes = _from_rows(spellings, vectors, str(path))
    return embedding, guesses + notes


def _plain(path: Path, file: IO[bytes], start: bytes, scratch: Path) -> Path:
    """A file that can be memory-mapped: the user's own, unless it has to be unpacked."""
    if os.path.isfile(path):
        with path.open("rb") as raw:
            if raw.read(len(start)) == start:
                return path
    with (scratch / "unpacked").open("wb") as copy:
        shutil.copyfileobj(file, copy)
    return scratch / "unpacked"


def _read_pickle(path: Path) -> tuple[list[str], Array, Subwords | None]:
    if not os.path.isfile(path):
        raise InputError(f"{path} is a pickle, which can run any code, and is not opened in an archive")
    if os.environ.get("HARNESS_ALLOW_PICKLE") != "1":
        raise InputError(
            f"{path} is a pickle, which can run any code. If you trust it, set HARNESS_ALLOW_PICKLE=1"
        )
    from gensim.models import KeyedVectors

    try:
        return _keyed_rows(KeyedVectors.load(str(path)))
    except Exception as error:  # gensim reports a damaged file in many ways
        raise InputError(f"{path}: the model is damaged or cut short ({error!r})") from None


def _keyed_rows(model: Any) -> tuple[list[str], Array, Subwords | None]:
    keyed = getattr(model, "wv", model)
    subwords = None
    if (ngrams := getattr(keyed, "vectors_ngrams", None)) is not None:
        subwords = fasttext.ngram_table(ngrams, keyed.min_n, keyed.max_n)
    return [str(word) for word in keyed.index_to_key], keyed.vectors, subwords


def _from_rows(
    spellings: Sequence[str | bytes], vectors: Array, name: str, subwords: Subwords | None = None
) -> tuple[Embedding, list[str]]:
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
    embedding = Embedding(words, vectors, counted=False, subwords=subwords)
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
        words, matrix, subwords = _keyed_rows(vectors)
        return _from_rows(words, matrix, "the vectors", subwords)
    if isinstance(vectors, tuple | list) and len(vectors) == 2:
        return _from_rows(list(vectors[0]), np.asarray(vectors[1], np.float32), "the vectors")
    raise InputError("give a path, gensim's KeyedVectors, an Embedding or a pair (words, array)")
