"""fastText's binary models. gensim reads them, but never returns from one whose word list is cut short."""

import mmap
import struct
from pathlib import Path

from ..embedding import Array
from ..errors import InputError

MAGIC = struct.pack("<i", 793712314)
SUPERVISED = 3  # among the values of the setting `model`
SETTINGS = struct.Struct("<28xi24x")  # of which only `model` matters here
COUNTS = struct.Struct("<3i8x")  # entries, words, labels
PRUNED, SHAPE = struct.Struct("<q"), struct.Struct("<2q")
AFTER_WORD = 10  # bytes: its terminator, count and type


def read(path: Path, plain: Path) -> tuple[list[str], Array]:
    """`plain` holds the model uncompressed. Messages name `path`."""
    with plain.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        _check(path, content)
    from gensim.models.fasttext import load_facebook_vectors

    try:
        keyed = load_facebook_vectors(str(plain))
    except Exception as error:  # gensim reports a damaged file in many ways
        raise InputError(f"{path}: the fastText model is damaged ({error!r})") from None
    return keyed.index_to_key, keyed.vectors


def _check(path: Path, content: mmap.mmap) -> None:
    """Refuse a classifier, and a model that ends before all that it announces."""

    def cut_short(part: str) -> InputError:
        return InputError(f"{path}: the fastText model is cut short, at byte {len(content):,} in its {part}")

    def fields(layout: struct.Struct, at: int, part: str) -> tuple[int, ...]:
        if at + layout.size > len(content):
            raise cut_short(part)
        return layout.unpack_from(content, at)

    is_new = content[:4] == MAGIC
    at = 8 if is_new else 0
    (model,) = fields(SETTINGS, at, "header")
    at += SETTINGS.size
    entries, _, labels = fields(COUNTS, at, "header")
    at += COUNTS.size
    if model == SUPERVISED:
        raise InputError(
            f"{path} is a supervised fastText model, a classifier of {labels:,} labels. "
            "For its word vectors, give the .vec file that fastText writes beside it"
        )
    pruned = 0
    if is_new:
        (pruned,) = fields(PRUNED, at, "header")
        at += PRUNED.size
    for _ in range(entries):
        if (end := content.find(b"\0", at)) < 0:
            raise cut_short("list of words")
        at = end + AFTER_WORD
    at += 8 * max(pruned, 0)
    for part in "word vectors", "output matrix":
        if is_new:
            at += 1  # whether it is quantised
        rows, columns = fields(SHAPE, at, part)
        if min(rows, columns) < 0:
            raise InputError(f"{path}: the fastText model is damaged, at byte {at:,}")
        at += SHAPE.size + 4 * rows * columns
        if at > len(content):
            raise cut_short(part)
