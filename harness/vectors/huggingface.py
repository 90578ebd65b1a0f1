"""The whole-word input embeddings of a Hugging Face model, read without a deep-learning framework."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array
from ..errors import InputError, Unavailable

INPUT_MATRIX = re.compile(r"(^|\.)(word_embeddings|wte|embed_tokens|tok_embeddings|embed_in|shared)\.weight$")
FILES = ("model.safetensors", "tokenizer.json")
NEEDS_EXTRA = 'hf: vectors need this package\'s "hf" extra'
# Byte-level tokenizers spell the bytes that do not print as the characters from U+0100 on.
BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 0x100))


def fetch(name: str) -> list[Path]:
    """The model's files, from a local folder or from the hub."""
    if Path(name).expanduser().is_dir():
        return [Path(name).expanduser() / file for file in FILES]
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    from ..io.sources import offline

    try:
        return [Path(hf_hub_download(name, file, local_files_only=offline())) for file in FILES]
    except Exception as error:  # the hub's errors come from several libraries
        cause = "HARNESS_OFFLINE forbids downloads" if offline() else str(error).strip().splitlines()[0]
        raise Unavailable(
            f"hf:{name}: cannot get {' and '.join(FILES)}: {cause}. hf:FOLDER reads a copy"
        ) from None


def whole_words(tokenizer: dict[str, Any]) -> dict[int, str]:
    """The tokens that can start a word and hold only letters or digits, by id."""
    model = tokenizer["model"]
    pieces = model["vocab"]
    ids = pieces if isinstance(pieces, dict) else {piece: index for index, (piece, _) in enumerate(pieces)}
    if model.get("continuing_subword_prefix"):  # WordPiece marks the other tokens, with ##
        words = {index: piece for piece, index in ids.items()}
    elif "ByteLevel" in json.dumps(tokenizer.get("decoder")):
        spaced = ((index, piece[1:]) for piece, index in ids.items() if piece.startswith("\u0120"))
        words = {
            index: piece.translate(BYTES).encode("latin-1", "replace").decode(errors="replace")
            for index, piece in spaced
        }
    else:
        words = {index: piece[1:] for piece, index in ids.items() if piece.startswith("\u2581")}
    return {index: word for index, word in sorted(words.items()) if word.isalnum()}


def read(weights: Path, tokenizer: Path) -> tuple[list[str], Array]:
    try:
        import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
        from safetensors import SafetensorError, safe_open
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None

    try:
        words = whole_words(json.loads(tokenizer.read_bytes()))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{tokenizer}: not a tokenizer with a vocabulary ({error!r})") from None
    try:
        opened = safe_open(weights, "numpy")
    except SafetensorError as error:
        raise InputError(f"{weights}: the model is damaged or cut short ({error})") from None
    with opened as tensors:
        if not (name := next(filter(INPUT_MATRIX.search, tensors.keys()), None)):
            raise InputError(f"{weights}: no tensor is named like a matrix of input embeddings")
        return list(words.values()), tensors.get_tensor(name)[list(words)].astype(np.float32)
