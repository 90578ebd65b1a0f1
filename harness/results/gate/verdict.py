"""What a check found, and its reports for CI."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...io import outputs
from ...io.escaping import markdown_table, printable
from ..report import Report

HEADERS = ["", "method", "task", "metric", "expected", "found", "tolerance"]
FAILURES = ("dropped", "missing", "less covered")


@dataclass(frozen=True)
class Finding:
    method: str
    task: str
    metric: str
    status: str  # ok, ungated, or one of FAILURES
    expected: float
    found: float | None
    tolerance: float

    def cells(self) -> list[str]:
        numbers = [
            "" if each is None else f"{each:.3f}" for each in (self.expected, self.found, self.tolerance)
        ]
        return [self.status, self.method, self.task, self.metric, *numbers]


@dataclass
class Verdict:
    passed: bool
    summary: str
    report: Report
    findings: list[Finding] = field(default_factory=list)

    @classmethod
    def of(cls, findings: list[Finding], report: Report) -> "Verdict":
        counts = Counter(finding.status for finding in findings)
        problems = problems_of(report)
        passed = not problems and not any(counts[status] for status in FAILURES)
        tally = [f"{counts[status]} {status}" for status in ("ok", *FAILURES, "ungated")]
        tally.append(f"{len(problems)} could not run")
        return cls(
            passed, f"The gate {'passes' if passed else 'fails'}: {', '.join(tally)}.", report, findings
        )

    def to_json(self) -> dict[str, Any]:
        findings = [asdict(each) for each in self.findings]
        return self.report.to_json() | {"passed": self.passed, "findings": findings}


def problems_of(report: Report) -> list[tuple[str, str]]:
    failed = [(each["method"], each["reason"]) for each in report.failed]
    return failed + [(each["task"], each["reason"]) for each in report.unavailable]


def write_reports(verdict: Verdict, out: Path) -> None:
    for name in "check", outputs.STATE:  # the second tells a walk through a corpus that the first is ours
        (out / name).mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(_junit(verdict)).write(out / "check/junit.xml", "utf-8", xml_declaration=True)
    (out / "check/summary.md").write_text(_markdown(verdict), encoding="utf-8")


def _junit(verdict: Verdict) -> ElementTree.Element:
    problems = problems_of(verdict.report)
    suite = ElementTree.Element(
        "testsuite",
        name="harness",
        tests=str(len(verdict.findings) + len(problems)),
        failures=str(sum(each.status in FAILURES for each in verdict.findings)),
        skipped=str(sum(each.status == "ungated" for each in verdict.findings)),
        errors=str(len(problems)),
    )
    for each in verdict.findings:
        name = printable(f"{each.task} {each.metric}")
        case = ElementTree.SubElement(suite, "testcase", classname=each.method, name=name)
        if each.status in FAILURES:
            message = f"{each.status}: expected {each.expected} within {each.tolerance}, found {each.found}"
            ElementTree.SubElement(case, "failure", message=message)
        elif each.status == "ungated":
            ElementTree.SubElement(case, "skipped", message="too noisy for a drop to show")
    for name, reason in problems:
        case = ElementTree.SubElement(suite, "testcase", classname="run", name=printable(name))
        ElementTree.SubElement(case, "error", message=printable(reason))
    return suite


def _markdown(verdict: Verdict) -> str:
    failures_first = sorted(verdict.findings, key=lambda each: each.status not in FAILURES)
    sections = [
        f"## {verdict.summary}\n",
        markdown_table(HEADERS, [each.cells() for each in failures_first], left=4),
    ]
    if problems := problems_of(verdict.report):
        sections.append(markdown_table(["could not run", "why"], problems, left=2))
    return "\n".join(sections)
