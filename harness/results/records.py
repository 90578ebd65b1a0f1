"""What is kept of a run, and the report that commands return."""

from dataclasses import dataclass, field
from typing import Any

from ..scores import Absent, Model, Picture, Scale, Score

FORMAT = 1  # of the records and tags in an MLflow store


class Result(Model):
    """All that one task found in one embedding."""

    task: str
    key: str  # of the task's version, options and data
    checksum: str  # of its data
    version: int = 1
    ranked: bool
    headline: dict[str, Scale]
    secondary: dict[str, Scale] = {}
    scores: list[Score] = []
    absent: list[Absent] = []
    pictures: list[Picture] = []
    notes: list[str] = []
    seconds: float = 0

    @property
    def comparable(self) -> tuple[str, int, str]:
        """Equal for results whose scores measure the same thing."""
        return self.task, self.version, self.checksum

    @property
    def shown(self) -> dict[str, Scale]:
        return self.headline | self.secondary


class Build(Model):
    """How one embedding came about. Times and memory cover its whole chain."""

    digest: str  # of the embedding's file
    seconds: float = 0
    peak_mb: float = 0
    curves: dict[str, list[float]] = {}  # each step's loss over time
    notes: list[str] = []


class Record(Model):
    """One embedding and its scores: a finished MLflow run."""

    format: int = FORMAT
    run_id: str = ""
    method: str
    label: str
    params: dict[str, Any]
    seed: int
    threads: int
    command: str
    cell: str  # the hash of the embedding's recipe
    row: str  # the same without its seed
    source: str  # the name of the corpus or of the vector file
    source_checksum: str
    trained: bool  # on a corpus, rather than made from outside vectors
    vectors_file: str = ""  # where unchanged outside vectors were read, since their run stores no copy
    tokens: int | None = None
    lexicons: dict[str, str] = {}  # checksums of the data that the steps read
    vocabulary: str  # a hash of the words that were scored
    restriction: str = ""  # a hash of --vocabulary's words
    words: int
    dim: int
    bytes_per_word: float
    build: Build
    results: list[Result] = []
    evaluation_peak_mb: float = 0
    has_reading: bool = False  # a description of its dimensions is stored beside it

    def rows(self) -> list[dict[str, Any]]:
        run = {"params": self.params, "run_id": self.run_id}
        return score_rows(self.results, self.method, self.seed, run)

    def value(self, task: str, metric: str) -> float | None:
        return next(
            (row["value"] for row in self.rows() if (row["task"], row["metric"]) == (task, metric)), None
        )


def score_rows(
    results: list[Result], method: str, seed: int | None, run: dict[str, Any]
) -> list[dict[str, Any]]:
    return [
        {"method": method, "seed": seed, "task": result.task, "metric": score.metric}
        | {name: getattr(score, name) for name in ("value", "low", "high", "coverage")}
        | run
        for result in results
        for score in result.scores
    ]


def absent_rows(results: list[Result], method: str, seed: int | None) -> list[dict[str, Any]]:
    return [
        {"method": method, "seed": seed, "task": result.task, "metric": each.metric, "reason": each.reason}
        for result in results
        for each in result.absent
    ]


@dataclass
class Report:
    """The lists hold plain dictionaries, ready for JSON or a data frame."""

    results: list[dict[str, Any]] = field(default_factory=list)
    absent: list[dict[str, Any]] = field(default_factory=list)  # undefined scores, with the reason
    unavailable: list[dict[str, Any]] = field(default_factory=list)  # datasets that cannot be had
    failed: list[dict[str, Any]] = field(default_factory=list)
    seconds: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys(["corpus", "train", "evaluate"], 0.0)
    )
    notes: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list, repr=False)
    exit_status: int = 0

    def add(self, record: Record) -> None:
        self.records.append(record)
        self.results += record.rows()
        self.absent += absent_rows(record.results, record.method, record.seed)
        self.note(*(f"{record.label}: {note}" for note in record.build.notes))
        self.note(*(f"{result.task}: {note}" for result in record.results for note in result.notes))

    def note(self, *notes: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))

    def fail(self, method: str, seed: int | None, reason: str, exit_status: int = 1) -> None:
        self.failed.append({"method": method, "seed": seed, "reason": reason})
        self.exit_status = max(self.exit_status, exit_status)

    def to_json(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("results", "unavailable", "seconds", "absent", "failed", "notes")
        }
