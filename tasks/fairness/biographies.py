"""Reading biographies: the parquet files of Bias in Bios, and users' tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.errors import InputError
from harness.io.tables import Column, read_table

from ..classification.examples import THREE_WAY, Examples, checked_classes

OCCUPATIONS = """accountant architect attorney chiropractor comedian composer dentist dietitian dj filmmaker
interior_designer journalist model nurse painter paralegal pastor personal_trainer photographer physician poet
professor psychologist rapper software_engineer surgeon teacher yoga_teacher""".split()  # noqa: SIM905
GENDERS = dict.fromkeys(["0", "m", "male", "man"], 0) | dict.fromkeys(["1", "f", "female", "woman", "w"], 1)
COLUMNS = (
    Column("text", ("text", "hard_text", "bio", "biography")),
    Column("label", ("gender", "gender_name", "sex", "g")),
    Column("label", ("occupation", "profession", "title", "job", "label", "p")),
)


class Biographies(NamedTuple):
    examples: Examples
    female: Array


def read_parquet(paths: Sequence[Path]) -> Biographies:
    from pyarrow import ArrowException, concat_tables, parquet

    try:
        parts = [parquet.read_table(path, columns=["hard_text", "profession", "gender"]) for path in paths]
        table = concat_tables(parts)
        labels = np.array(OCCUPATIONS)[table["profession"].to_numpy()]
    except (ArrowException, IndexError) as error:
        raise InputError(
            f"{paths[0]}: not laid out like LabHC/bias_in_bios: {str(error).splitlines()[0]}"
        ) from None
    split = np.repeat(THREE_WAY, [len(part) for part in parts]) if len(parts) == len(THREE_WAY) else None
    texts = [text or "" for text in table["hard_text"].to_pylist()]
    return Biographies(Examples([texts], labels, split), table["gender"].to_numpy() == 1)


def read_tables(paths: Sequence[Path]) -> Biographies:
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
