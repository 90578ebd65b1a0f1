"""What a command returns."""

from dataclasses import dataclass, field
from typing import Any

from .records import Record, Result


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
    left_out: list[dict[str, Any]] = field(default_factory=list)  # methods that need English
    failed: list[dict[str, Any]] = field(default_factory=list)
    seconds: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys(["corpus", "train", "evaluate"], 0.0)
    )
    notes: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list, repr=False)
    exit_status: int = 0

    def add(self, record: Record) -> None:
        self.records.append(record)
        run = {"params": record.params, "run_id": record.run_id}
        self.results += score_rows(record.results, record.method, record.seed, run)
        self.absent += absent_rows(record.results, record.method, record.seed)
        self.note(*(f"{record.label}: {note}" for note in record.embedding.notes))
        self.note(*(f"{result.task}: {note}" for result in record.results for note in result.notes))

    def note(self, *notes: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))

    def spend(self, seconds: dict[str, float]) -> None:
        for name, amount in seconds.items():
            self.seconds[name] += amount

    def fail(self, method: str, seed: int | None, reason: str, exit_status: int = 1) -> None:
        self.failed.append({"method": method, "seed": seed, "reason": reason})
        self.exit_status = max(self.exit_status, exit_status)

    def to_json(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("results", "unavailable", "seconds", "absent", "left_out", "failed", "notes")
        }
