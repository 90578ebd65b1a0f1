"""The contract of a method: a trainer (corpus to embedding) or a transform (embedding to embedding)."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from .corpus import Corpus
from .embedding import Embedding


class Range(NamedTuple):
    """The values that tuning may try. Whole bounds give whole values."""

    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class EmbeddingSchema:
    """What is known of an embedding before it exists: enough to refuse a senseless chain."""

    dim: int | None = None
    labels: frozenset[str] = frozenset()
    more_labels: bool = False  # it will have labels whose names depend on the vocabulary


@dataclass
class Context:
    """What a step is given besides its input, and where it leaves what else it has to report."""

    seed: int = 1
    threads: int = 1
    checkpoint: Path | None = None
    checkpoint_seconds: float = 60
    notes: list[str] = field(default_factory=list)
    curve: list[float] = field(default_factory=list)  # the loss as training goes on
    resumed_seconds: float = 0  # the time that went into the checkpoint it started from


@dataclass(frozen=True)
class OwnCode:
    """Where a method comes from that the user gave as a file or a class."""

    checksum: str  # of its source
    files: tuple[str, ...]  # as tracebacks name them
    file: Path | None = None  # from which it can be loaded
    class_name: str = ""
    source: str = ""  # of that file, if it is ours to write

    @property
    def reference(self) -> str:
        return f"{self.file}:{self.class_name}" if self.file else ""


class Method(BaseModel):
    """A method's fields are its parameters. Import heavy libraries where they are used, not at the top."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    name: ClassVar[str]
    citation: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when the same input would give another result
    same_on_any_threads: ClassVar[bool] = False  # a seed gives the same bytes, whatever their number
    space: ClassVar[Mapping[str, Range | list[str]]] = {}
    own_code: ClassVar[OwnCode | None] = None  # set by the pipeline

    def files(self) -> list[str | Path]:
        """The data that it reads, as `sources.fetch` names it. Its content is part of the identity."""
        return []

    def needs_english(self) -> str | None:
        """What ties it to English, and the way out: the rest of a sentence that starts with its name."""
        return "has English word lists" if any(isinstance(file, str) for file in self.files()) else None

    def shared_versions(self) -> dict[str, int]:
        """The `VERSION` of each piece of shared code that its result depends on, by name."""
        return {}

    def for_tuning(self) -> Self:
        """The same, but kept from the items that tuning measures it on."""
        return self

    def control(self) -> Self | None:
        """The same without what it adds, for tuning to compare with. None if it adds nothing."""
        return None

    def task_options(self) -> dict[str, str]:
        """The options of tasks that make them measure what it was taught."""
        return {}

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        """What comes out, given what goes in. Raises `InputError` if it cannot use that input."""
        return EmbeddingSchema(getattr(self, "dim", before.dim))


class Trainer(Method):
    dim: int = Field(300, ge=1, le=10_000)
    """Dimensions."""
    min_count: int = Field(5, ge=1)
    """Rarer words are left out."""

    def prepare(self, corpus: Corpus) -> str:
        """Tokenise the corpus, and say what it holds. Raises `InputError` if that is nothing to train on."""
        return corpus.summary(self.min_count)

    @abstractmethod
    def train(self, corpus: Corpus, context: Context) -> Embedding: ...


class Transform(Method):
    @abstractmethod
    def apply(self, embedding: Embedding, context: Context) -> Embedding: ...
