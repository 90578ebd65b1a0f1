"""The words that --vocabulary cuts every row to."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..io import cache
from ..io.files import read_text
from ..io.tables import read_rows
from ..results import identity


def listed_words(path: Path) -> list[str]:
    """A JSON list, exactly, or a table's first column, as written and in lower case."""
    if path.suffix.lower() != ".json":
        words = {row.cells[0] for row in read_rows(path, "\t,; ")}
        return sorted(words | {word.lower() for word in words})
    try:
        listed = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    if not (isinstance(listed, list) and all(isinstance(word, str) for word in listed)):
        raise InputError(f"{path}: expected a JSON list of words")
    return sorted(set(listed))


def keep(words: Sequence[str], out: Path) -> Path:
    """Write the words where a stored command can name them: `common` depends on the other rows of a run."""
    path = out / "vocabularies" / f"{identity.vocabulary_key(words)}.json"
    with cache.atomic(path) as draft:
        draft.write_text(json.dumps(sorted(words)), encoding="utf-8")
    return path
