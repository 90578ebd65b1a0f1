"""The whole-word input embeddings of a Hugging Face model, read without a deep-learning framework."""

import re
from pathlib import Path

import numpy as np

from ..embedding import Array
from ..errors import InputError, Unavailable

INPUT_MATRIX = re.compile(r"(^|\.)(word_embeddings|wte|embed_tokens|tok_embeddings|embed_in|shared)\.weight$")
FILES = ("model.safetensors", "tokenizer.json")


def fetch(name: str) -> list[Path]:
    """The model's files, from a local folder or from the hub."""
    if Path(name).expanduser().is_dir():
        return [Path(name).expanduser() / file for file in FILES]
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise InputError('hf: vectors need this package\'s "hf" extra') from None
    from ..data import offline

    try:
        return [Path(hf_hub_download(name, file, local_files_only=offline())) for file in FILES]
    except Exception as error:  # the hub's errors come from several libraries
        cause = "HARNESS_OFFLINE forbids downloads" if offline() else str(error).strip().splitlines()[0]
        raise Unavailable(f"hf:{name}: cannot get {' and '.join(FILES)}: {cause}. hf:FOLDER reads a copy") from None


def read(weights: Path, tokenizer_file: Path) -> tuple[list[str], Array]:
    """A token is a whole word if, after a space, the model's tokenizer turns that word into just it."""
    import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
    from safetensors import safe_open
    from tokenizers import Tokenizer

    with safe_open(weights, "numpy") as tensors:
        if not (name := next(filter(INPUT_MATRIX.search, tensors.keys()), None)):
            raise InputError(f"{weights}: no tensor is named like a matrix of input embeddings")
        matrix = tensors.get_tensor(name)
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    ids = range(min(len(matrix), tokenizer.get_vocab_size()))
    words = [word.strip() for word in tokenizer.decode_batch([[i] for i in ids])]
    encodings = tokenizer.encode_batch([f" {word}" for word in words], add_special_tokens=False)
    whole = [i for i in ids if words[i].isalnum() and encodings[i].ids == [i]]
    return [words[i] for i in whole], matrix[whole].astype(np.float32)
