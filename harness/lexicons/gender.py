"""Gender word lists: this project's own (model-labelled), and those of Bolukbasi et al. 2016."""

import json
import tomllib
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..io import sources

MALE, FEMALE = "male", "female"  # the labels of a gender dimension's positive and negative pole
Source = Literal["debiaswe", "starter"]

OWN = "bundled:gender.toml"
DEBIASWE = tuple(
    f"fairness/debiaswe/{name}.json"
    for name in ("definitional_pairs", "equalize_pairs", "gender_specific_full", "professions")
)


class Lists(NamedTuple):
    definitional: list[tuple[str, str]]  # (male, female)
    equalised: list[tuple[str, str]]
    specific: list[str]  # words whose meaning includes a gender
    stereotypes: dict[str, float]  # occupations, from -1 (female) to +1 (male)


def files(source: Source) -> list[str | Path]:
    return [OWN, *(DEBIASWE if source == "debiaswe" else [])]


@cache
def own() -> dict[str, Any]:
    table = tomllib.loads(sources.fetch(OWN).read_text(encoding="utf-8"))
    return {name: text.split() for name, text in table.items()}


def pairs() -> list[tuple[str, str]]:
    return [(pair.split("/")[0], pair.split("/")[1]) for pair in own()["pairs"]]


def groups() -> dict[str, list[str]]:
    male, female = zip(*pairs(), strict=True)
    return {MALE: [*male, *own()["other_male"]], FEMALE: [*female, *own()["other_female"]]}


def first_names() -> dict[str, list[str]]:
    return {MALE: own()["male_names"], FEMALE: own()["female_names"]}


def lists(source: Source) -> Lists:
    if source == "starter":
        male = dict.fromkeys(own()["male_stereotypes"], 1.0)
        female = dict.fromkeys(own()["female_stereotypes"], -1.0)
        return Lists(pairs()[:10], pairs(), [*groups()[MALE], *groups()[FEMALE]], male | female)
    definitional, equalised, specific, professions = (
        json.loads(sources.fetch(name).read_bytes()) for name in DEBIASWE
    )
    stereotypes = {word: stereotype for word, _, stereotype in professions if "_" not in word}
    return Lists([(male, female) for female, male in definitional], equalised, specific, stereotypes)


def neutral_occupations(source_lists: Lists) -> dict[str, float]:
    """Those whose meaning has no gender, and that no method is told about."""
    gendered = {*source_lists.specific, *groups()[MALE], *groups()[FEMALE]}
    return {word: value for word, value in source_lists.stereotypes.items() if word not in gendered}


def listed_words(source: Source) -> set[str]:
    """Every word of that source's lists and of our own, in lower case."""
    words = [*first_names()[MALE], *first_names()[FEMALE]]
    for each in lists("starter"), lists(source):
        words += [*chain(*each.definitional, *each.equalised), *each.specific, *each.stereotypes]
    return {word.lower() for word in words}
