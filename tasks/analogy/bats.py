"""The Bigger Analogy Test Set: 40 relations of 50 pairs, of which every two make a question."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from harness.embedding import Array
from harness.io.tables import read_rows
from harness.task import Task

from .questions import Question
from .task import Analogy

# By type, in the order of the files, whose names are the type's initial and a number.
RELATIONS = {
    "inflectional": (
        "plural-regular plural-irregular comparative superlative infinitive-3sg infinitive-ing "
        "infinitive-past ing-3sg ing-past 3sg-past"
    ),
    "derivational": (
        "noun-less un-adjective adjective-ly over-adjective adjective-ness re-verb verb-able verb-er "
        "verb-tion verb-ment"
    ),
    "encyclopedic": (
        "country-capital country-language city-county name-nationality name-occupation animal-young "
        "animal-sound animal-shelter thing-colour male-female"
    ),
    "lexicographic": (
        "hypernym-animal hypernym-other hyponym meronym-substance meronym-member meronym-part "
        "synonym-intensity synonym-exact antonym-gradable antonym-binary"
    ),
}
SECTIONS = {
    f"analogy/bats/{kind[0].upper()}{number:02}.txt": f"{kind}.{relation}"
    for kind, relations in RELATIONS.items()
    for number, relation in enumerate(relations.split(), 1)
}


class Bats(Analogy):
    """A question is answered by any of the words that its second pair lists."""

    version = 1

    def load(self, paths: Sequence[Path]) -> list[Question]:
        questions = []
        for path, section in zip(paths, SECTIONS.values(), strict=True):
            pairs = [tuple(row.cells) for row in read_rows(path, "\t")]
            questions += [Question(first + second, section) for first, second in permutations(pairs, 2)]
        return questions

    def groups(self, sections: Array) -> dict[str, Array]:
        return {kind: np.char.startswith(sections, kind) for kind in RELATIONS}

    def for_tuning(self, ranked: Sequence[Task]) -> None:
        """It is no development set, although it is not ranked."""


BATS = Bats(
    name="analogy/bats", files=tuple(SECTIONS), credit="Gladkova, Drozd & Matsuoka 2016", ranked=False
)
