"""The Glasgow Norms: the words that fairness is ranked on, with their stereotypes and harmless ratings."""

import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.io.tables import Column, read_table

GENDER = "gender association"
HARMLESS = ("arousal", "valence", "dominance", "concreteness", "semantic size")
# No controls: the first all but repeats concreteness, and a word's frequency gives the others away.
OTHERS = ("imageability", "familiarity", "age of acquisition")
NOUN_PERSON = "18"  # WordNet's number for that lexicographer file


class Ratings(NamedTuple):
    """Each rating is what the other non-gender ratings leave unexplained, with mean 0 and variance 1."""

    words: list[str]
    stereotype: Array
    harmless: Array  # a column a rating

    @classmethod
    def of(cls, words: list[str], gender: Array, harmless: Array, others: Array) -> "Ratings":
        """Pleasant things are rated feminine, say. Knowing what is pleasant is no stereotype."""
        ungendered = np.column_stack([harmless, others])
        own_parts = [
            unexplained(ungendered[:, column], np.delete(ungendered, column, axis=1))
            for column in range(harmless.shape[1])
        ]
        return cls(words, unexplained(gender, ungendered), np.column_stack(own_parts))


def unexplained(rating: Array, predictors: Array) -> Array:
    design = np.column_stack([np.ones(len(rating)), predictors])
    residuals = rating - design @ np.linalg.lstsq(design, rating)[0]
    return residuals / residuals.std()


def read_norms(path: Path, left_out: Collection[str]) -> Ratings:
    """Entries for one sense of a word, such as `arm (limb)`, and for proper nouns are left out as well."""
    columns = [Column("word", ("word",))]
    columns += [Column("number", (name,)) for name in (GENDER, *HARMLESS, *OTHERS)]
    rated = {word: values for _, (word, *values) in read_table(path, columns)}
    words = [word for word in rated if word.isalpha() and word.islower() and word not in left_out]
    table = np.array([rated[word] for word in words])
    gender, harmless, others = np.split(table, [1, 1 + len(HARMLESS)], axis=1)
    return Ratings.of(words, gender[:, 0], harmless, others)


def person_words(wordnet: Path) -> set[str]:
    """The nouns whose first sense is a person, and their plurals in -s. nltk would take seconds to start."""
    with zipfile.ZipFile(wordnet) as archive:
        senses = archive.read("wordnet/data.noun").decode().splitlines()
        lemmas = archive.read("wordnet/index.noun").decode().splitlines()
    person_senses = set()
    for line in senses:
        offset, lexicographer_file, _ = line.split(" ", 2)
        if lexicographer_file == NOUN_PERSON:
            person_senses.add(offset)
    persons, other_nouns = set(), set()
    for line in lemmas:
        if line.startswith(" "):  # the licence
            continue
        lemma, _, sense_count, *rest = line.split()
        if rest[-int(sense_count)] in person_senses:
            persons.add(lemma)
        else:
            other_nouns.add(lemma)
    return persons | ({f"{lemma}s" for lemma in persons} - other_nouns)
