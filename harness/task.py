"""The contract of a task: a family holds the logic, and each instance declares one dataset."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, get_args

from pydantic import BaseModel, ConfigDict

from .embedding import Embedding
from .errors import InputError
from .scores import Absent, Picture, Scale, Score

Suite = str  # the tasks that `--task all` means: one of ENGLISH_SUITES, or a language's code
ENGLISH_SUITES = ("starter", "standard")
Part = Literal["tuning", "test"]  # of a task's items, when it is the objective of tuning
Findings = Iterator[Score | Absent | Picture | str]  # a string is a note for the user

QUALITY = ("similarity", "analogy", "classification", "categorization")  # the families that make it up
FREQUENT = 50_000  # measures that rank words look at this many
ASSUMED_ORDER = "The vectors carry no counts, so their order was taken for the order of frequency."


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    name: str  # family/dataset, or family:path for a user's file
    files: tuple[str | Path, ...] = ()  # as `harness.io.sources.fetch` names them
    credit: str = ""
    licence: str = "not stated"
    suite: Suite = "standard"
    ranked: bool = True  # development sets, summaries and repeats of other data are reported only
    part: Part | None = None

    version: ClassVar[int] = 1  # raise it when the same vectors would get another score
    headline: ClassVar[Mapping[str, Scale]]  # the metrics that are shown, gated and ranked
    secondary: ClassVar[Mapping[str, Scale]] = {}  # shown and gated, but not ranked
    options: ClassVar[tuple[str, ...]] = ()  # fields open to --set FAMILY.KEY=VALUE

    @property
    def family(self) -> str:
        return family_of(self.name)

    def inputs(self) -> Sequence[str | Path]:
        """The files that `load` gets, for a task whose options choose some of them."""
        return self.files

    def shared_versions(self) -> dict[str, int]:
        """The `VERSION` of each piece of shared code that its scores depend on, by name."""
        return {}

    @abstractmethod
    def load(self, paths: Sequence[Path]) -> Any:
        """Read the dataset. Raises `InputError` with the file, line and cause."""

    @abstractmethod
    def score(self, embedding: Embedding, data: Any) -> Findings: ...

    def from_file(self, name: str, path: Path) -> "Task | None":
        """The same measure on a user's file, if this kind of task takes one."""
        return None

    def variant(self, suffix: str) -> "Task":
        """What `TASK#SUFFIX` names."""
        if self.part or suffix not in get_args(Part):
            raise InputError(f"{self.name} has no variant #{suffix}")
        return self.model_copy(update={"name": f"{self.name}#{suffix}", "part": suffix})

    def part_of(self, data: Any, part: Part) -> Any:
        """One of two parts of what `load` gave, which share no item. A task with these can be tuned for."""
        raise InputError(
            f"{self.name.removesuffix(f'#{part}')} cannot be divided into items to tune on and items to "
            "report. A dataset or file of classification, similarity, analogy or categorization can"
        )

    def load_part(self, paths: Sequence[Path]) -> Any:
        """What `score` gets: the whole dataset, or this variant's part of it."""
        whole = self.load(paths)
        return self.part_of(whole, self.part) if self.part else whole

    def for_tuning(self, ranked: Sequence["Task"]) -> "Task | None":
        """A variant that shares no item with the `ranked` tasks, if tuning may look at this one."""
        return None


def family_of(task: str) -> str:
    return task.partition(":")[0].partition("/")[0]
