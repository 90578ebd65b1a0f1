"""Writing a folder that the model2vec library loads."""

import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..embedding import Embedding
from ..errors import InputError
from ..io import cache
from ..runtime.terminal import say
from ..tokens.pretrained import NEEDS_EXTRA
from . import word_tokenizer
from .huggingface import CONFIG, MODEL2VEC, TOKENIZER, WEIGHTS

MODEL_TYPE = "model2vec"


def paths_in(folder: Path) -> list[Path]:
    return [folder / name for name in (WEIGHTS, TOKENIZER, CONFIG)]


def check(folder: Path) -> None:
    """Its files have common names, so they replace only those of a model2vec model."""
    try:
        import safetensors  # noqa: F401
        import tokenizers  # noqa: F401
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    existing = [path for path in paths_in(folder) if path.exists()]
    if existing and not _holds_a_model(folder):
        raise InputError(
            f"{folder}: saving a model there would replace {existing[0].name}. Give a new folder"
        )


def _holds_a_model(folder: Path) -> bool:
    try:
        return json.loads((folder / CONFIG).read_bytes())["model_type"] == MODEL_TYPE
    except (OSError, ValueError, KeyError, TypeError):
        return False


def write(embedding: Embedding, folder: Path) -> None:
    check(folder)
    from safetensors.numpy import save

    tokenizer = embedding.tokenizer or word_tokenizer.of(embedding)
    if embedding.subwords and not embedding.tokenizer:
        say(f"{folder}: model2vec has no character n-grams, so it skips unseen words. Use .emb to keep them")
    if embedding.rule.is_given and (spaced := next((word for word in embedding if " " in word), None)):
        say(f"{folder}: model2vec cuts a text at its spaces, so it cannot find a token such as {spaced!r}")
    matrix = np.vstack([embedding.vectors, tokenizer.pieces])
    if len(np.unique(tokenizer.rows)) == len(tokenizer.rows):
        tensors = {MODEL2VEC: matrix[tokenizer.rows]}
    else:  # several spellings of a word share its row
        tensors = {MODEL2VEC: matrix, "mapping": tokenizer.rows}
    config = {
        "model_type": MODEL_TYPE,
        "architectures": ["StaticModel"],
        "hidden_dim": embedding.dim,
        "normalize": tokenizer.normalize,
        "max_length": tokenizer.max_tokens,
    }
    contents = save(tensors), tokenizer.definition.encode(), json.dumps(config, indent=2).encode()
    with ExitStack() as drafts:  # an earlier model stays until all three are written
        for path, content in zip(paths_in(folder), contents, strict=True):
            drafts.enter_context(cache.atomic(path)).write_bytes(content)
