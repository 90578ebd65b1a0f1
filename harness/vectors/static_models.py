"""Reading the static models of model2vec and sentence-transformers, with the way that each encodes a text."""

import json
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from pydantic import BaseModel, PositiveInt, TypeAdapter, ValidationError

from ..embedding import Array, Embedding
from ..errors import InputError
from ..io.files import read_text
from ..tokens.pretrained import PretrainedTokenizer, compiled
from . import huggingface, sidecars
from .huggingface import CONFIG, MODEL2VEC, MODULES


class Config(BaseModel):
    """model2vec's, with that library's defaults."""

    normalize: bool | None = False
    max_length: PositiveInt | None = 512


class Module(BaseModel):
    """A step of a sentence-transformers model."""

    type: str


def is_static(weights: Path) -> bool:
    return huggingface.matrix_name(weights) in huggingface.SETTINGS


def read(weights: Path, tokenizer: Path, *beside: Path) -> Embedding:
    """Its whole words become the embedding's words. Its other tokens stay with the tokenizer."""
    words = huggingface.whole_words(tokenizer)
    definition = read_text(tokenizer)
    try:
        tokens = compiled(definition).get_vocab()
    except InputError as error:
        raise InputError(f"{tokenizer}: {error}") from None
    matrix, rows = _token_vectors(weights, max(tokens.values(), default=0) + 1)

    word_of_row: dict[int, str] = {}
    for token, word in words.items():
        word_of_row.setdefault(rows[token], word)  # other spellings of a word can share its row
    if not word_of_row:
        raise InputError(f"{tokenizer}: none of its tokens is a whole word")
    word_rows = list(word_of_row)
    piece_rows = np.setdiff1d(np.arange(len(matrix)), word_rows)
    new_rows = np.argsort([*word_rows, *piece_rows]).astype(np.int32)

    files = {path.name: path for path in beside}
    parsed = json.loads(definition)
    if huggingface.matrix_name(weights) == MODEL2VEC:
        settings = _model2vec_settings(files.get(CONFIG), tokens)
    else:
        settings = _sentence_transformers_settings(files.get(MODULES), parsed)
    unknown = parsed["model"].get("unk_id", tokens.get(parsed["model"].get("unk_token")))
    own = PretrainedTokenizer(definition, new_rows[rows], matrix[piece_rows], unknown, **settings)
    embedding = Embedding(word_of_row.values(), matrix[word_rows], counted=False, tokenizer=own)
    for path in sidecars.paths_beside(weights):
        if path in beside:
            embedding = sidecars.attach(embedding, path)
    return embedding


def _token_vectors(weights: Path, tokens: int) -> tuple[Array, Array]:
    """A matrix, and each token's row. In a quantised vocabulary, tokens share rows and differ in weight."""
    with huggingface.open_tensors(weights) as tensors:
        names = tensors.keys()
        matrix = tensors.get_tensor(huggingface.matrix_name(weights)).astype(np.float32)
        mapping = tensors.get_tensor("mapping") if "mapping" in names else np.arange(tokens)
        factors = tensors.get_tensor("weights").astype(np.float32) if "weights" in names else None
    fits = matrix.ndim == 2 and matrix.size and mapping.shape == (tokens,) and mapping.dtype.kind in "iu"
    fits = fits and mapping.min() >= 0 and mapping.max() < len(matrix)
    if not fits or (factors is not None and factors.shape != (tokens,)):
        raise InputError(f"{weights}: its tensors do not go with the tokenizer's {tokens:,} tokens")
    if factors is not None:
        matrix, mapping = matrix[mapping] * factors[:, None], np.arange(tokens)
    if not np.isfinite(np.einsum("ij,ij->i", matrix, matrix)).all():
        raise InputError(f"{weights}: a vector holds NaN, infinity or numbers too large")
    return matrix, mapping


def _model2vec_settings(path: Path | None, tokens: dict[str, int]) -> dict[str, Any]:
    config = _parsed(path, Config) if path else Config()
    # The library cuts a long text by a guess at its number of tokens, before it tokenizes.
    characters = config.max_length and config.max_length * int(median(map(len, tokens)))
    return {
        "normalize": bool(config.normalize),
        "max_tokens": config.max_length,
        "max_characters": characters,
    }


def _sentence_transformers_settings(path: Path | None, tokenizer: dict[str, Any]) -> dict[str, Any]:
    steps = {module.type.rpartition(".")[2] for module in _parsed(path, list[Module])} if path else set()
    if others := steps - {"StaticEmbedding", "Normalize"}:
        raise InputError(f"{path}: only a mean of vectors can be read, and this model adds {min(others)}")
    max_tokens = (tokenizer.get("truncation") or {}).get("max_length")
    return {"normalize": "Normalize" in steps, "max_tokens": max_tokens, "skips_unknown": False}


def _parsed(path: Path, kind: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(": ".join(map(str, [path, *fault["loc"], fault["msg"]]))) from None
