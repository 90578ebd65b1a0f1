import csv
import unicodedata

import pytest

from harness import InputError, registry
from harness.errors import Unavailable
from harness.io import sources
from harness.tasks import languages
from harness.tasks.multi_simlex import MultiSimlex

TASKS = {task.name: task for task in languages.TASKS}
MULTI_SIMLEX = """SIMLEX_IDS\tFRENCH\tFRENCH_IN_SOURCE\tFRENCH_SCORE
2:1 1:2 3:1\tpetit déjeuner (déjeuner /repas)\tdéjeuner  petit déjeuner repas\t2.5 1.0 4.0
1:1\tpapier peint\tpapier peint\t1.0
2:2 3:2\tthe\u0301\tthe\u0301 the\u0301\t2.5 4.0
"""


def load(name):
    try:
        path = sources.fetch(TASKS[name].files[0])
    except Unavailable:
        pytest.skip("needs its dataset under HARNESS_DATA")
    return path, TASKS[name].load([path])


def test_every_file_is_declared_with_a_language_credit_and_pinned_address():
    files = {file for task in TASKS.values() for file in task.files}
    assert files == set(sources.names_under("languages/"))
    assert all(len(sources.catalogue()[file][0].address.split("/")[5]) == 40 for file in files)
    assert len(TASKS) == len(languages.TASKS) and TASKS.keys() <= registry.tasks().keys()
    assert all(task.credit and f"/{task.suite}-" in name for name, task in TASKS.items())
    ranked = {task.suite for task in TASKS.values() if task.ranked}
    assert " ".join(sorted(ranked)) == "ar cs cy de el es et fi fr he hi it nl pl pt ro ru yue zh"


def test_each_body_of_data_is_ranked_once():
    for body in (
        ("ws-353", "schm280", "hj", "297", "mc-30"),
        ("rg-65", "gur65", "mc-30"),
        ("simlex", "finnsim"),
    ):
        suites = [task.suite for name, task in TASKS.items() if task.ranked and any(map(name.count, body))]
        assert len(suites) == len(set(suites))


@pytest.mark.parametrize("name", [name for name in TASKS if "multi-simlex" not in name])
def test_a_set_has_the_items_of_its_file(name):
    path, items = load(name)
    lines = unicodedata.normalize("NFC", path.read_text("utf-8-sig")).splitlines()
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("#")][1:]
    if name.startswith("analogy"):
        assert len(items) == len(rows) and all(question.section for question in items)
    else:
        assert set(map(frozenset, items)) == {frozenset(map(str.strip, row[:2])) for row in rows}
        assert len(items) == len(set(map(frozenset, items)))


@pytest.mark.parametrize("name", [name for name in TASKS if "multi-simlex" in name])
def test_multi_simlex_has_its_1888_pairs_but_for_those_that_translation_merged(name):
    path, ratings = load(name)
    column, sides = TASKS[name].column, {}
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            places, words = row["SIMLEX_IDS"].split(), row[f"{column}_IN_SOURCE"].split()
            if len(places) == len(words):  # no phrase, so it needs no cutting
                for place, word in zip(places, words, strict=True):
                    sides.setdefault(place.split(":")[0], []).append(unicodedata.normalize("NFC", word))
    plain = {frozenset(words) for words in sides.values() if len(words) == 2 and "0" not in words}
    others = 1888 - sum(len(words) == 2 and "0" not in words for words in sides.values())
    assert plain <= set(map(frozenset, ratings))
    assert 1850 < len(ratings) <= len(plain) + others


def test_what_a_spreadsheet_changed_is_restored():
    finnish = load("similarity/fi-finnsim300")[1]
    assert finnish["järvi", "suo"] == 1.8 and finnish["yritys", "yhtiö"] == 7.4
    assert load("similarity/es-multi-simlex")[1]["artificial", "falso"] == 3.4


def test_comments_name_the_sections_of_a_published_set(write):
    path = write(
        "q.tsv", "# Authors (2015)\na1\ta2\tb1\tb2\n# Noun\tAntonym\t(P# 25)\nTag\tNacht\tEbbe\tFlut\n"
    )
    assert TASKS["analogy/de-semrel"].load([path]) == [(("Tag", "Nacht", "Ebbe", "Flut"), "Noun Antonym")]


def test_multi_simlex_keeps_phrases_whole(write):
    task = MultiSimlex(name="similarity/own", column="FRENCH")
    expected = {("papier peint", "petit déjeuner"): 1, ("déjeuner", "thé"): 2.5, ("repas", "thé"): 4}
    assert task.load([write("m.tsv", MULTI_SIMLEX)]) == expected
    with pytest.raises(InputError, match=r"m\.tsv, line 2: expected 3 words"):
        task.load([write("m.tsv", MULTI_SIMLEX.replace(" repas\t", "\t"))])
