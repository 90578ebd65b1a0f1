"""Writing vector files."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..embedding import Embedding
from ..errors import InputError
from ..io import cache, outputs
from ..runtime.terminal import say
from . import model_folder, native, sidecars, table
from .huggingface import WEIGHTS

EXPORT_FORMATS = (".bin", ".txt", ".vec", ".kv", ".csv")
COMPRESSIONS = (".gz", ".bz2", ".xz")
OTHER_FORMATS = (
    *(".npy", ".npz", ".mat", ".h5", ".hdf5", ".safetensors", ".pt", ".pth", ".onnx", ".rds", ".rdata"),
    *(".parquet", ".pq", ".arrow", ".feather", ".tsv", ".xls", ".xlsx", ".db", ".sqlite"),
    *(".json", ".jsonl", ".xml", ".html", ".toml", ".yaml", ".yml", ".md", ".py", ".png", ".pdf"),
    *(".pkl", ".pickle", ".joblib", ".model", ".w2v", ".glove", ".ftz", ".magnitude", ".wordvectors"),
    *(".zip", ".tar", ".tgz", ".7z", ".zst", ".lz4"),
)


def target_of(name: str | Path) -> Path:
    """The file to write. For a folder, which exists or ends in a slash, that is a model's weights in it."""
    path = Path(name).expanduser()
    return path / WEIGHTS if path.is_dir() or str(name).endswith(("/", os.sep)) else path


def format_of(path: Path) -> str:
    """The extension that says how to write it, or `.emb`."""
    if path.name == WEIGHTS:
        return path.suffix
    name = Path(path.name.lower())
    compressed = name.suffix in COMPRESSIONS
    suffix = name.with_suffix("").suffix if compressed else name.suffix
    if suffix in EXPORT_FORMATS:
        return suffix
    if compressed or suffix in OTHER_FORMATS:
        raise InputError(
            f"{path}: cannot save as {suffix + name.suffix if compressed else suffix}. "
            "Use .emb, or .bin, .txt, .vec, .kv or .csv, which may be compressed"
        )
    return ".emb"


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a place where saving would fail or destroy an input, before hours go into what is saved."""
    written = [path] if format_of(path) == ".emb" else [path, *sidecars.paths_beside(path)]
    if path.name == WEIGHTS:
        model_folder.check(path.parent)
        written += model_folder.paths_in(path.parent)
    existing = next(folder for folder in path.absolute().parents if folder.exists())
    if path.is_dir() or not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{path}: cannot save a file there")
    for file in inputs:
        if any(each.exists() and each.samefile(file) for each in written):
            raise InputError(f"{path}: saving there would destroy {file}, an input of this run")
    if outputs.is_within_output(path):
        raise InputError(f"{path}: that folder belongs to a store or the cache. Save elsewhere")


def save(embedding: Embedding, path: str | Path) -> None:
    """By extension: word2vec's .bin, .txt or .vec, gensim's .kv, a .csv table, or else our own format."""
    path = target_of(path)
    if path.name == WEIGHTS:
        model_folder.write(embedding, path.parent)
        sidecars.write(embedding, path)
        return
    kind = format_of(path)
    if embedding.tokenizer and kind != ".emb":
        say(f"{path}: this format holds only the whole words. A folder or .emb keeps the tokenizer too")
    with cache.atomic(path) as draft:
        if kind == ".emb":
            native.write(embedding, draft)
            return
        if kind == ".csv":
            table.write(embedding, draft)
        elif kind == ".kv":
            embedding.to_gensim().save(str(draft), separately=[])
        elif spaced := next((word for word in embedding.words if " " in word or "\n" in word), None):
            raise InputError(
                f"{path}: this format cannot hold the space in {spaced!r}. Save as .emb, .csv or .kv"
            )
        elif kind != ".bin" and "" in embedding.words.exact:
            raise InputError(f"{path}: this format cannot hold the empty word. Save as .emb, .csv or .bin")
        else:
            embedding.to_gensim().save_word2vec_format(str(draft), binary=kind == ".bin")
    sidecars.write(embedding, path)
