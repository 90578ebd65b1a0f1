"""What the measures on the gender word lists share."""

from collections.abc import Sequence
from pathlib import Path

from harness.lexicons import gender
from harness.task import Task


class GenderTask(Task):
    version = 2
    source: gender.Source
    ranked: bool = False  # noise, or a change to he and she alone, would win

    def inputs(self) -> Sequence[str | Path]:
        return gender.files(self.source)

    def load(self, paths: Sequence[Path]) -> gender.Lists:
        return gender.lists(self.source)

    @classmethod
    def on_both_sources(cls, name: str) -> list[Task]:
        published = cls(
            name=f"fairness/{name}", source="debiaswe", credit="Bolukbasi et al. 2016", licence="MIT"
        )
        stand_in = cls(
            name=f"fairness/starter-{name}",
            source="starter",
            suite="starter",
            credit="This project, model-labelled",
        )
        return [published, stand_in]
