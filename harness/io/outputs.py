"""Knowing our own outputs, so that they are never taken for a corpus."""

import re
from collections.abc import Collection
from pathlib import Path

from ..errors import InputError
from . import cache
from .files import open_bytes

DEFAULT_OUT = "harness-out"
DATABASE = "mlflow.db"
STATE = ".harness"  # in OUT: locks, and what can be derived from MLflow again
CLASSES = "classes"  # in OUT: the source of methods that were given as classes without a file
OUT_FOLDERS = ("artifacts", "leaderboard", "tuning", "check", "vocabularies", CLASSES)
CACHE_ENTRY = re.compile(r"[0-9a-f]{24}(\.draft|\.lock|\.checkpoint)?")

# How the files that we write start: our vectors, their labels and traits, a baseline, and a report.
OWN_STARTS = (
    rb"harness embedding\n",
    rb'(\xef\xbb\xbf)?"word","d0[" ]',
    rb"dimension\tpole\tlabel\t",
    rb'\{"comparison": "[\w-]+", "holdout"',
    rb'\{\s*"format": \d+,\s*"method"',
    rb'\{"results": \[(\{"method": |\], "unavailable")',
)
TEXT_VECTORS = re.compile(rb"\d+ (\d+)\n\S+((?: -?\d+\.\d+(?:e[-+]\d+)?| -?\de[-+]\d+)+)")
SNIFFED_BYTES = 200
MODEL_FILES = ("model.safetensors", "tokenizer.json", "config.json")


def out_folder(out: str | Path | None) -> Path:
    return Path(out or DEFAULT_OUT).expanduser().absolute()


def check_out(out: str | Path | None, corpus: Collection[Path]) -> None:
    """Refuse a place for the store whose folders would be the corpus's, and be skipped from then on."""
    folders = [out_folder(out).resolve() / name for name in OUT_FOLDERS]
    for folder in filter(Path.exists, folders):
        if any(file.resolve().is_relative_to(folder) for file in corpus):
            raise InputError(
                f"{folder} holds text of the corpus, and results would go there. Give another --out"
            )


def is_output(path: Path) -> bool:
    """Whether this file or folder is a part of a store or a cache, or was written by --save or --update."""
    if path.name in MODEL_FILES and all(path.with_name(name).exists() for name in MODEL_FILES):
        return True
    return _belongs_to_store(path) or _belongs_to_cache(path) or (path.is_file() and _starts_like_ours(path))


def is_within_output(path: Path) -> bool:
    return any(_belongs_to_store(folder) or _belongs_to_cache(folder) for folder in path.absolute().parents)


def _belongs_to_store(path: Path) -> bool:
    if path.name in (DATABASE, f"{DATABASE}-journal", f"{DATABASE}-wal", f"{DATABASE}-shm"):
        return True
    return path.name in OUT_FOLDERS and any((path.parent / name).exists() for name in (DATABASE, STATE))


def _belongs_to_cache(path: Path) -> bool:
    if path.name in ("data", "compiled") and path.parent.resolve() == cache.home().resolve():
        return True
    if not CACHE_ENTRY.fullmatch(path.name):
        return False
    return path.parent.parent.resolve() == cache.home().resolve() or (
        path.with_suffix("").joinpath(cache.MANIFEST).exists()
    )


def _starts_like_ours(path: Path) -> bool:
    with open_bytes(path) as file:
        start = file.read(SNIFFED_BYTES)
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".kv" in suffixes and start.startswith(b"\x80"):
        return True
    if ".bin" in suffixes and re.match(rb"\d+ \d+\n", start):
        return True
    if match := TEXT_VECTORS.match(start):
        return len(match[2].split()) >= min(int(match[1]), 5)
    return any(re.match(pattern, start) for pattern in OWN_STARTS)
