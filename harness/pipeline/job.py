"""The unit of work: one embedding to make."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus import Corpus
from ..io import cache
from ..method import Method, OwnCode
from ..results import identity
from ..results.commands import as_text
from ..results.records import Provenance
from ..task import Suite
from ..vectors import VectorFile
from .data import Data
from .settings import flatten


class Built(NamedTuple):
    """An embedding in the cache."""

    path: Path
    provenance: Provenance


@dataclass(frozen=True, kw_only=True)
class Job:
    """A chain of steps on one input, with one seed."""

    method: str  # the names of the steps that the user gave
    reference: str  # the same as --method takes it, with the files of their own methods
    steps: tuple[Method, ...]
    source: Corpus | VectorFile
    data: Data
    seed: int
    threads: int
    checkpoint_seconds: float
    chosen: Mapping[str, Any]  # the parameters that differ from the config's own
    tuned: bool
    arguments: list[str]  # of `harness run`, but for the seed and the tasks
    suite: Suite
    stored: tuple[int, Built] | None = None  # the embedding after so many steps, as the store has it

    @property
    def trained(self) -> bool:
        return isinstance(self.source, Corpus)

    @property
    def row_key(self) -> str:
        return identity.row_key(self.source.checksum, self.trained, self.steps, self.data.checksums)

    def key(self, depth: int | None = None) -> str:
        """Of the embedding after the first `depth` steps, or after all."""
        return identity.embedding_key(
            self.source.checksum,
            self.trained,
            self.steps[:depth],
            self.data.checksums,
            self.seed,
            self.threads,
        )

    def folder(self, depth: int, input_digest: str) -> Path:
        """Training again may give other bytes, so a transform goes by those that it was given."""
        return cache.root() / "embeddings" / cache.key(self.key(depth), input_digest)

    @property
    def own_code(self) -> list[OwnCode]:
        return [step.own_code for step in self.steps if step.own_code]

    @property
    def params(self) -> dict[str, Any]:
        return flatten(self.steps)

    @property
    def label(self) -> str:
        shown = ", ".join(f"{key}={Path(as_text(value)).name}" for key, value in self.chosen.items())
        return f"{self.method} ({shown})" if shown else self.method
