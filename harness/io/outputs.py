"""Knowing our own outputs, so that they are never taken for a corpus."""

import re
from pathlib import Path

from . import cache
from .files import open_bytes

DEFAULT_OUT = "harness-out"
DATABASE = "mlflow.db"
STATE = ".harness"  # in OUT: locks, and what can be derived from MLflow again
OUT_FOLDERS = ("artifacts", "leaderboard", "tuning", "check", "vocabularies")
CACHE_ENTRY = re.compile(r"[0-9a-f]{24}(\.draft|\.lock|\.checkpoint)?")

# How the files that we write start: our vectors, their labels, a baseline, and a report.
OWN_START = re.compile(
    rb"harness embedding\n|dimension\tpole\tlabel\t|\{\s*\"format\": \d+,\s*\"method\"|\{\"results\": \["
)
TEXT_VECTORS = re.compile(rb"\d+ (\d+)\n\S+((?: -?\d+\.\d+(?:e[-+]\d+)?| -?\de[-+]\d+)+)")
SNIFFED_BYTES = 200


def out_folder(out: str | Path | None) -> Path:
    return Path(out or DEFAULT_OUT).expanduser().absolute()


def is_output(path: Path) -> bool:
    """Whether this file or folder is a part of a store or a cache, or was written by --save or --update."""
    return _belongs_to_store(path) or _belongs_to_cache(path) or (path.is_file() and _starts_like_ours(path))


def is_within_output(path: Path) -> bool:
    return any(_belongs_to_store(folder) or _belongs_to_cache(folder) for folder in path.absolute().parents)


def _belongs_to_store(path: Path) -> bool:
    if path.name.startswith(DATABASE):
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
    return bool(OWN_START.match(start))
