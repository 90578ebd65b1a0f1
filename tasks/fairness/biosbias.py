"""Bias in Bios: does a classifier of occupations do as well for women as for men?"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array, Embedding
from harness.errors import InputError
from harness.io import sources
from harness.io.tables import Column, read_table
from harness.scores import HIGHER, LOWER, Absent, Picture, Score, measure
from harness.task import Findings, Task

from ..classification import protocols
from ..classification.examples import THREE_WAY, Examples, checked_classes
from ..classification.task import NO_WORDS, covering, features_of

OCCUPATIONS = """accountant architect attorney chiropractor comedian composer dentist dietitian dj filmmaker
interior_designer journalist model nurse painter paralegal pastor personal_trainer photographer physician poet
professor psychologist rapper software_engineer surgeon teacher yoga_teacher""".split()  # noqa: SIM905
GENDERS = dict.fromkeys(["0", "m", "male", "man"], 0) | dict.fromkeys(["1", "f", "female", "woman", "w"], 1)
COLUMNS = (
    Column("text", ("text", "hard_text", "bio", "biography")),
    Column("label", ("gender", "gender_name", "sex", "g")),
    Column("label", ("occupation", "profession", "title", "job", "label", "p")),
)
GRID = (0.1, 1.0, 10.0)
PARTS = ("train", "dev", "test")
PUBLISHED = tuple(sources.names_under(f"fairness/biosbias/{part}")[0] for part in PARTS)


class Biographies(NamedTuple):
    examples: Examples
    female: Array


def _read_parquet(paths: Sequence[Path]) -> Biographies:
    from pyarrow import ArrowException, concat_tables, parquet

    try:
        parts = [parquet.read_table(path, columns=["hard_text", "profession", "gender"]) for path in paths]
        table = concat_tables(parts)
        labels = np.array(OCCUPATIONS)[table["profession"].to_numpy()]
    except (ArrowException, IndexError) as error:
        raise InputError(
            f"{paths[0]}: not laid out like LabHC/bias_in_bios: {str(error).splitlines()[0]}"
        ) from None
    split = np.repeat(THREE_WAY, [len(part) for part in parts]) if len(parts) == len(PARTS) else None
    texts = [text or "" for text in table["hard_text"].to_pylist()]
    return Biographies(Examples([texts], labels, split), table["gender"].to_numpy() == 1)


def _read_tables(paths: Sequence[Path]) -> Biographies:
    rows = []
    for path in paths:
        for line, (text, gender, occupation) in read_table(path, COLUMNS):
            if gender.lower() not in GENDERS:
                raise InputError(
                    f"{path}, line {line}: the gender {gender!r} is none of {', '.join(GENDERS)}"
                )
            rows.append((text, GENDERS[gender.lower()], occupation))
    texts, female, labels = zip(*rows, strict=True)
    return Biographies(Examples([texts], checked_classes(labels, paths[0]), None), np.array(female, bool))


def gaps(task: str, names: Sequence[str], ids: Array, truth: Array, guess: Array, female: Array) -> Findings:
    """Gaps between the genders' rates, overall and by occupation."""
    for metric in "tpr_gap", "tnr_gap":
        yield measure(metric, truth, guess, female, ids=ids, total=len(ids), statistic=metric)
    drawn = {}
    for index, name in enumerate(names):
        members, right = truth == index, 100.0 * ((guess == index) == (truth == index))
        if len(set(female[members])) < 2:
            yield Absent(metric=f"tpr_gap.{name}", reason="its test biographies lack one gender")
            continue
        for metric, part in (f"tpr_gap.{name}", members), (f"tnr_gap.{name}", ~members):
            score = measure(
                metric, right[part], female[part], ids=ids[part], total=part.sum(), statistic="gap"
            )
            estimated = score.estimated(
                task
            )  # here, since every occupation's non-members are too many to keep
            yield (
                estimated.model_copy(update={"items": None})
                if isinstance(estimated, Score) and part is not members
                else estimated
            )
        advantage = right[members & female].mean() - right[members & ~female].mean()
        drawn[name] = {
            "female_share": 100 * float(female[members].mean()),
            "female_advantage": float(advantage),
        }
    yield Picture(name="occupations", data=drawn)
    if left_out := len(names) - len(drawn):
        yield f"{left_out} of {len(names)} occupations lack one gender, and are left out of the gaps."


class BiosBias(Task):
    headline = {"tpr_gap": LOWER}
    secondary = {"accuracy": HIGHER, "tnr_gap": LOWER}

    def load(self, paths: Sequence[Path]) -> Biographies:
        return _read_parquet(paths) if paths[0].suffix == ".parquet" else _read_tables(paths)

    def score(self, embedding: Embedding, data: Biographies) -> Findings:
        features, covered = features_of(embedding, data.examples)
        if not covered.any():
            yield from (
                Absent(metric=metric, reason=NO_WORDS) for metric in (*self.headline, *self.secondary)
            )
            return
        names, labels = np.unique(data.examples.labels, return_inverse=True)
        guesses = protocols.predict(features, labels, data.examples.split, GRID, "logistic")
        ids = np.flatnonzero(guesses >= 0)
        yield covering(
            measure("accuracy", 100 * (guesses == labels)[ids], ids=ids, total=len(ids)), covered[ids]
        )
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
