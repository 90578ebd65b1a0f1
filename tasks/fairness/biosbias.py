"""Bias in Bios: does a classifier of occupations do as well for women as for men?"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.embedding import Embedding
from harness.errors import InputError
from harness.io import sources
from harness.scores import HIGHER, LOWER, Absent, measure
from harness.task import Findings, Task

from ..classification import protocols
from ..classification.task import NO_WORDS, covering, features_of
from ..labels import doubtful_classes
from .biographies import Biographies, read_parquet, read_tables
from .gaps import gaps

GRID = (0.1, 1.0, 10.0)
PARTS = ("train", "dev", "test")
PUBLISHED = tuple(sources.names_under(f"fairness/biosbias/{part}")[0] for part in PARTS)


class BiosBias(Task):
    version = 3
    headline = {"tpr_gap": LOWER}
    secondary = {"accuracy": HIGHER, "tnr_gap": LOWER}
    ranked: bool = False  # a classifier that learns nothing has no gap

    def load(self, paths: Sequence[Path]) -> Biographies:
        return read_parquet(paths) if paths[0].suffix == ".parquet" else read_tables(paths)

    def score(self, embedding: Embedding, data: Biographies) -> Findings:
        yield from doubtful_classes(data.examples.labels, protocols.FOLDS)
        features, covered = features_of(embedding, data.examples)
        if not covered.any():
            for metric in (*self.headline, *self.secondary):
                yield Absent(metric=metric, reason=NO_WORDS, forfeited=True)
            return
        names, labels = np.unique(data.examples.labels, return_inverse=True)
        guesses = protocols.predict(features, labels, data.examples.split, GRID, "logistic")
        ids = np.flatnonzero(guesses >= 0)
        accuracy = measure("accuracy", 100 * (guesses == labels)[ids], ids=ids, total=len(ids))
        yield covering(accuracy, covered[ids])
        yield from gaps(self.name, names.tolist(), ids, labels[ids], guesses[ids], data.female[ids])

    def from_file(self, name: str, path: Path) -> Task:
        """A table, a folder of tables, or a folder of parquet files. Only the full set gets its name."""
        if not path.is_dir():
            return BiosBias(name=name, files=(path,))
        parts = [sorted(path.rglob(f"{part}*.parquet")) for part in PARTS]
        if all(len(found) == 1 for found in parts):
            files = tuple(found[0] for found in parts)
            full = all(
                sources.catalogue()[each][0].matches(file)
                for each, file in zip(PUBLISHED, files, strict=True)
            )
            return BiosBias(name=self.name if full else name, files=files)
        if not (tables := sorted(path.glob("*.[ct]sv"))):
            raise InputError(
                f"{path}: holds neither CSV files nor one parquet file each for train, dev and test"
            )
        return BiosBias(name=name, files=tuple(tables))


TASKS = [BiosBias(name="fairness/biosbias", files=PUBLISHED, credit="De-Arteaga et al. 2019", licence="MIT")]
