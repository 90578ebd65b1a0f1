"""The whole-word input embeddings of a Hugging Face model, read without a deep-learning framework."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..embedding import Array
from ..errors import InputError, Unavailable
from ..tokens.pretrained import NEEDS_EXTRA
from ..tokens.spelling import JOINERS
from . import kinds, sidecars

INPUT_MATRIX = re.compile(r"(^|\.)(word_embeddings|wte|embed_tokens|tok_embeddings|embed_in|shared)\.weight$")
WEIGHTS, TOKENIZER, CONFIG, MODULES = "model.safetensors", "tokenizer.json", "config.json", "modules.json"
SUBFOLDERS = "", "0_StaticEmbedding/"
# What a static model calls its matrix, and the file that has its settings.
MODEL2VEC, SENTENCE_TRANSFORMERS = "embeddings", "embedding.weight"
SETTINGS = {MODEL2VEC: CONFIG, SENTENCE_TRANSFORMERS: MODULES}
# Byte-level tokenizers spell the bytes that do not print as the characters from U+0100 on.
BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 0x100))


def fetch(name: str) -> list[Path]:
    """The weights and the tokenizer, then any files of settings, from a local folder or from the hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        inner = next((folder / each for each in SUBFOLDERS if (folder / each / WEIGHTS).exists()), folder)
        for file in WEIGHTS, TOKENIZER:
            if not (inner / file).is_file():
                raise InputError(f"{inner}: the model has no {file}")
        optional = [folder / file for file in _settings_files(inner / WEIGHTS)]
        optional += sidecars.paths_beside(inner / WEIGHTS)
        return [inner / WEIGHTS, inner / TOKENIZER, *filter(Path.exists, optional)]
    failures = []
    for subfolder in SUBFOLDERS:
        try:
            files = _download(name, [subfolder + WEIGHTS, subfolder + TOKENIZER])
        except Unavailable as failure:
            failures.append(failure)
        else:
            return files + _download(name, _settings_files(files[0]))
    raise failures[0]


def _download(name: str, files: Sequence[str]) -> list[Path]:
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    from ..io.sources import offline

    try:
        return [Path(hf_hub_download(name, file, local_files_only=offline())) for file in files]
    except Exception as error:  # the hub's errors come from several libraries
        cause = "HARNESS_OFFLINE forbids downloads" if offline() else str(error).strip().splitlines()[0]
        raise Unavailable(
            f"hf:{name}: cannot get {' and '.join(files)}: {cause}. hf:FOLDER reads a copy"
        ) from None


def _settings_files(weights: Path) -> list[str]:
    matrix = matrix_name(weights)
    return [SETTINGS[matrix]] if matrix in SETTINGS else []


def open_tensors(weights: Path) -> Any:
    try:
        import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
        from safetensors import SafetensorError, safe_open
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None

    kinds.refuse_stand_in(weights)
    try:
        return safe_open(weights, "numpy")
    except SafetensorError as error:
        raise InputError(f"{weights}: the model is damaged or cut short ({error})") from None


def matrix_name(weights: Path) -> str:
    with open_tensors(weights) as tensors:
        names = tensors.keys()
    for name in [*filter(INPUT_MATRIX.search, names), *SETTINGS]:
        if name in names:
            return name
    raise InputError(f"{weights}: no tensor is named like a matrix of input embeddings")


def whole_words(path: Path) -> dict[int, str]:
    """The tokens of this tokenizer that can stand alone as a word, by id."""
    try:
        return dict(sorted(_whole_words(json.loads(path.read_bytes())).items()))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a tokenizer with a vocabulary ({error!r})") from None


def _whole_words(tokenizer: dict[str, Any]) -> dict[int, str]:
    model = tokenizer["model"]
    pieces = model["vocab"]
    ids = pieces if isinstance(pieces, dict) else {piece: index for index, (piece, _) in enumerate(pieces)}
    if model.get("type") == "WordLevel":  # it never cuts a word
        special = {token["content"] for token in tokenizer.get("added_tokens", ()) if token["special"]}
        special.add(model["unk_token"])
        return {index: piece for piece, index in ids.items() if piece not in special}
    if model.get("continuing_subword_prefix"):  # WordPiece marks the other tokens, with ##
        words = {index: piece for piece, index in ids.items()}
    elif "ByteLevel" in json.dumps([tokenizer.get("decoder"), tokenizer.get("pre_tokenizer")]):
        spaced = ((index, piece[1:]) for piece, index in ids.items() if piece.startswith("\u0120"))
        words = {
            index: piece.translate(BYTES).encode("latin-1", "replace").decode(errors="replace")
            for index, piece in spaced
        }
    else:
        words = {index: piece[1:] for piece, index in ids.items() if piece.startswith("\u2581")}
    return {index: word for index, word in words.items() if _is_word(word)}


def _is_word(piece: str) -> bool:
    """Letters or digits, and after the first also marks, such as the vowels of Indian scripts."""
    others = (letter for letter in piece if not letter.isalnum() and letter not in JOINERS)
    return piece[:1].isalnum() and all(unicodedata.category(letter).startswith("M") for letter in others)


def read(weights: Path, tokenizer: Path) -> tuple[list[str], Array]:
    words = whole_words(tokenizer)
    with open_tensors(weights) as tensors:
        matrix = tensors.get_tensor(matrix_name(weights))
    if max(words, default=0) >= len(matrix):
        raise InputError(f"{weights}: {len(matrix):,} vectors are too few for the tokens of {tokenizer}")
    return list(words.values()), matrix[list(words)].astype(np.float32)
