"""Multi-SimLex, from Concepticon's table of it: a row an English word, and columns for each language."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError
from harness.io.files import read_text

from .similarity import Ratings, Similarity, averaged


class MultiSimlex(Similarity):
    """A row lists the places of its word as `pair:side`, with a translation and a rating for each."""

    column: str  # the language, as the table's header names it

    def read(self, path: Path) -> Ratings:
        text = unicodedata.normalize("NFC", read_text(path))
        reader = csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE)
        corrections = dict(self.corrections)
        words: dict[str, str] = {}
        ratings: dict[int, float] = {}
        for row in reader:
            places = row["SIMLEX_IDS"].split()
            translations = split_translations(row[f"{self.column}_IN_SOURCE"], row[self.column], len(places))
            scores = row[f"{self.column}_SCORE"].split()
            if translations is None or len(scores) != len(places):
                raise InputError(f"{path}, line {reader.line_num}: expected {len(places)} words and ratings")
            for place, word, score in zip(places, translations, scores, strict=True):
                words[place] = corrections.get(word, word)
                ratings[int(place.partition(":")[0])] = float(score)
        return averaged((words[f"{pair}:1"], words[f"{pair}:2"], ratings[pair]) for pair in sorted(ratings))


def split_translations(joined: str, summary: str, count: int) -> list[str] | None:
    """Spaces both part the translations and stand within them. `summary` lists them as `one (two/three)`."""
    tokens = joined.split()
    if count == 1:
        return [" ".join(tokens)]
    forms = [summary]
    if match := re.fullmatch(r"(.*?) \((.*)\)", summary):
        forms += [match[1], *match[2].split("/")]
    return _cut(tokens, [form.split() for form in forms if form.strip()], count)


def _cut(tokens: list[str], forms: Sequence[list[str]], count: int) -> list[str] | None:
    """The tokens as a run of `count` forms, if they are one."""
    if not count:
        return None if tokens else []
    for form in forms:
        if tokens[: len(form)] == form and (rest := _cut(tokens[len(form) :], forms, count - 1)) is not None:
            return [" ".join(form), *rest]
    return None
