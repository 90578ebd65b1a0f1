"""Our own file format, which keeps all that an Embedding holds and is read by memory-mapping.

A magic line, a line of JSON, then raw little-endian arrays, each starting on a multiple of 64 bytes.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array, Bits, Concept, Embedding, Pole
from ..errors import InputError
from ..subwords.table import Stage, Subwords
from ..tokens.pretrained import PretrainedTokenizer
from ..tokens.rule import TokenRule

MAGIC = b"harness embedding\n"
FORMAT = 3
ALIGNMENT = 64
SUBWORD_SETTINGS = "shortest", "longest", "buckets"
SUBWORD_ARRAYS = "keys", "rows", "vectors", "offset"
TOKENIZER_ARRAYS = "rows", "pieces"


def _arrays(embedding: Embedding) -> dict[str, Array]:
    """The smallest of three forms: bits, non-zero entries, or the whole matrix."""
    if embedding.bits:
        return vars(embedding.bits)
    if np.count_nonzero(embedding.vectors) < embedding.vectors.size / 2 and embedding.dim < 1 << 16:
        rows, columns = np.nonzero(embedding.vectors)
        lengths = np.bincount(rows, minlength=len(embedding.words)).astype("<u2")
        return {
            "lengths": lengths,
            "columns": columns.astype("<u2"),
            "values": embedding.vectors[rows, columns],
        }
    return {"vectors": embedding.vectors}


def _subword_arrays(subwords: Subwords) -> dict[str, Array]:
    arrays = {f"subwords.{name}": getattr(subwords, name) for name in SUBWORD_ARRAYS}
    for place, stage in enumerate(subwords.stages):
        arrays |= {f"subwords.{name}.{place}": array for name, array in stage._asdict().items()}
    return arrays


def _take_subwords(settings: dict[str, int], arrays: dict[str, Array]) -> Subwords:
    """Their arrays are removed from `arrays`."""
    fields: dict[str, Any] = settings | {name: arrays.pop(f"subwords.{name}") for name in SUBWORD_ARRAYS}
    stages: list[Stage] = []
    while f"subwords.matrix.{len(stages)}" in arrays:
        stages.append(Stage(*(arrays.pop(f"subwords.{name}.{len(stages)}") for name in Stage._fields)))
    return Subwords(**fields, stages=tuple(stages))


def write(embedding: Embedding, path: Path) -> None:
    arrays, subwords = _arrays(embedding), embedding.subwords
    if subwords:
        arrays = arrays | _subword_arrays(subwords)
    tokenizer = dict(vars(embedding.tokenizer)) if embedding.tokenizer else None
    if tokenizer:
        arrays = arrays | {f"tokenizer.{name}": tokenizer.pop(name) for name in TOKENIZER_ARRAYS}
    header = {
        "format": FORMAT,
        "dim": embedding.dim,
        "arrays": {name: [array.dtype.str, array.shape] for name, array in arrays.items()},
        "comparison": embedding.comparison,
        "holdout": embedding.holdout,
        "counted": embedding.counted,
        "rule": asdict(embedding.rule),
        "subwords": subwords and {name: getattr(subwords, name) for name in SUBWORD_SETTINGS},
        "tokenizer": tokenizer,
        "labels": [[*pole, *concept] for pole, concept in embedding.labels.items()],
        "taught": sorted(embedding.taught),
        "words": list(embedding.words),
    }
    with path.open("wb") as file:
        file.write(MAGIC + json.dumps(header).encode() + b"\n")
        for array in arrays.values():
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(np.ascontiguousarray(array).reshape(-1).data)


def is_native(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(MAGIC)) == MAGIC
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: the embedding file is damaged or cut short ({error})") from None


def _open(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    with _reporting_damage(path):
        with path.open("rb") as file:
            file.seek(len(MAGIC))
            header, offset = json.loads(file.readline()), file.tell()
        if header["format"] > FORMAT:
            raise InputError(f"{path}: format {header['format']} is from a later release: upgrade harness")
        content, arrays = np.memmap(path, mode="r"), {}
        for name, (kind, shape) in header["arrays"].items():
            offset += -offset % ALIGNMENT
            arrays[name] = np.frombuffer(content, kind, math.prod(shape), offset).reshape(shape)
            offset += arrays[name].nbytes
        return header, arrays


def read(path: Path) -> Embedding:
    header, arrays = _open(path)
    with _reporting_damage(path):
        embedding = _embedding(header, arrays, path)
        subwords, tokenizer = embedding.subwords, embedding.tokenizer
        if subwords and not (subwords.is_sound() and subwords.dim == embedding.dim):
            raise ValueError("its character n-grams do not fit")
        if tokenizer and not tokenizer.is_sound(len(embedding), embedding.dim):
            raise ValueError("its tokenizer does not fit")
    return embedding


def _embedding(header: dict[str, Any], arrays: dict[str, Array], path: Path) -> Embedding:
    subwords = None
    if settings := header.get("subwords"):  # formats 1 and 2 had none
        subwords = _take_subwords(settings, arrays)
    tokenizer = None
    if settings := header.get("tokenizer"):
        settings |= {name: arrays.pop(f"tokenizer.{name}") for name in TOKENIZER_ARRAYS}
        tokenizer = PretrainedTokenizer(**settings)
    bits = Bits(**arrays) if "packed" in arrays else None
    if "values" in arrays:
        vectors = np.zeros((len(header["words"]), header["dim"]), np.float32)
        vectors[np.repeat(np.arange(len(vectors)), arrays["lengths"]), arrays["columns"]] = arrays["values"]
    else:
        vectors = bits.expand() if bits else arrays["vectors"]
    labels = {Pole(dim, sign): Concept(name, tuple(words)) for dim, sign, name, words in header["labels"]}
    traits = {name: header[name] for name in ("comparison", "taught", "holdout", "counted")}
    traits["tokenizer"] = tokenizer
    rule = _rule(header, path)
    return Embedding(header["words"], vectors, labels, bits=bits, rule=rule, subwords=subwords, **traits)


def _rule(header: dict[str, Any], path: Path) -> TokenRule:
    if header["format"] == 1:  # it knew only the default rule
        return TokenRule()
    try:
        return TokenRule(**header["rule"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: the embedding's token rule is damaged ({error})") from None


def bytes_per_word(path: Path, with_subwords: bool = True) -> float:
    header, arrays = _open(path)
    counted = (array for name, array in arrays.items() if with_subwords or not name.startswith("subwords."))
    return sum(array.nbytes for array in counted) / len(header["words"])
