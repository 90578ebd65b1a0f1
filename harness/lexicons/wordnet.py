"""WordNet's nouns as a tree."""

import gc
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from .trees import Node

FILE = "lexicons/nltk_data/corpora/wordnet.zip"


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """nltk reads only unlinked files under its own search path, so it is given a copy there."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """The mapping serves other languages only, and takes seconds."""

        def open(self, file: str) -> TextIO:
            """nltk's own stream decodes in Python, which is slow."""
            return files.enter_context(Path(folder, "wordnet", file).open(encoding="utf-8"))

    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore"),
        ExitStack() as files,
    ):
        shutil.unpack_archive(path, folder, "zip")
        nltk.data.path.append(folder)
        gc.disable()  # it would walk the growing million of objects again and again
        try:
            yield English(str(Path(folder) / "wordnet"), None)
        finally:
            gc.enable()
            nltk.data.path.remove(folder)


def read_tree(path: Path) -> list[Node]:
    """Each synset under `entity` once, at its least depth, with its single-token lemmas."""
    with opened(path) as wordnet:
        synsets, tree = [wordnet.synset("entity.n.01")], []
        seen = set(synsets)
        for synset in synsets:  # grows as it goes
            children = sorted(set(synset.hyponyms()) - seen)
            seen.update(children)
            words = [lemma.lower() for lemma in synset.lemma_names() if lemma.isalnum()]
            tree.append(Node(synset.name(), words, list(range(len(synsets), len(synsets) + len(children)))))
            synsets += children
        return tree
