"""What the tasks share whose lexicon a user may choose."""

from collections.abc import Sequence
from pathlib import Path

from harness.embedding import Embedding
from harness.lexicons import concepts
from harness.task import Task

CONCEPTS = 600  # of a built-in lexicon: one for each pole of 300 dimensions


class LexiconTask(Task):
    options = ("concepts",)
    concepts: str = "wordnet"

    def inputs(self) -> Sequence[str | Path]:
        return (*self.files, concepts.file_of(self.concepts))

    def shared_versions(self) -> dict[str, int]:
        return {"concepts": concepts.VERSION}

    def groups(self, embedding: Embedding) -> dict[str, list[str]]:
        return concepts.load(self.concepts, embedding.words, CONCEPTS).groups
