"""The public sets of other languages than English. A language's code is the suite of its tasks."""

from typing import Any

from harness.task import Task

from .analogy.task import Analogy
from .multi_simlex import MultiSimlex
from .similarity import Similarity

COLLECTED = "collected by van Paridon & Thompson 2021"
COLLECTION_LICENCE = "not stated; the collection is MIT"

HASSAN = "Hassan & Mihalcea 2009"
KOEPER = "Köper, Scheible & Schulte im Walde 2015"
POSTMA = "Postma & Vossen 2014"
RODRIGUES = "Rodrigues, Branco, Neale & Silva 2016"
VENEKOSKI = "Venekoski & Vankka 2017"
CHEN = "Chen et al. 2015"
GRAVE = "Grave et al. 2018"
BERARDI = "Berardi, Esuli & Marcheggiani 2015"
PARIDON = "van Paridon & Thompson"
MIKOLOV = "Mikolov et al. 2013"

# A spreadsheet read these ratings as a day and a Finnish month, and the Spanish word as a truth value.
FINNISH_DATES = (
    ("1.helmi", "1.2"),
    ("3.helmi", "3.2"),
    ("2.huhti", "2.4"),
    ("3.huhti", "3.4"),
    ("7.huhti", "7.4"),
    ("1.elo", "1.8"),
)
SPANISH_FALSE = (("0", "falso"),)


def _named(family: str, name: str) -> dict[str, Any]:
    return {"name": f"{family}/{name}", "suite": name.partition("-")[0]}


def _collected(file: str, credit: str) -> dict[str, Any]:
    return {
        "files": (f"languages/{file}.tsv",),
        "credit": f"{credit}; {COLLECTED}",
        "licence": COLLECTION_LICENCE,
    }


def _similarity(name: str, file: str, credit: str, **more: Any) -> Task:
    return Similarity(**_named("similarity", name), **_collected(f"similarities/{file}", credit), **more)


def _analogy(name: str, file: str, credit: str) -> Task:
    source = _collected(f"analogies/{file}", credit)
    return Analogy(**_named("analogy", name), **source, comments_are_sections=True)


def _leviant(name: str, file: str, **more: Any) -> Task:
    files = (f"languages/leviant/{file}.txt",)
    return Similarity(**_named("similarity", name), files=files, credit="Leviant & Reichart 2015", **more)


def _multi_simlex(language: str, column: str, **more: Any) -> Task:
    return MultiSimlex(
        **_named("similarity", f"{language}-multi-simlex"),
        files=("languages/multi-simlex.tsv",),
        column=column,
        credit="Vulić et al. 2020; Concepticon's copy",
        licence="CC BY 4.0",
        **more,
    )


# Each body of data is ranked once. WS-353 holds its two halves, Schm280 and most of MC-30. RG-65 holds MC-30,
# HJ holds WS-353, and Multi-SimLex holds SimLex-999, from which FinnSim is drawn.
TASKS = [
    _multi_simlex("ar", "ARABIC"),
    _similarity("ar-ws-353", "ar-wordsim353-all", HASSAN),
    _similarity("ar-mc-30", "ar-mc30", HASSAN, ranked=False),
    _analogy("cs-svoboda", "cs-analogies-svoboda", "Svoboda & Brychcín 2016"),
    _multi_simlex("cy", "WELSH"),
    _leviant("de-simlex-999", "simlex-german"),
    _leviant("de-ws-353", "ws-353/wordsim353-german"),
    _leviant("de-ws-353-sim", "ws-353/wordsim353-german-sim", ranked=False),
    _leviant("de-ws-353-rel", "ws-353/wordsim353-german-rel", ranked=False),
    _similarity("de-schm280", "de-schm280", KOEPER, ranked=False),
    _similarity("de-gur350", "de-gur350", "Gurevych 2005"),
    _similarity("de-gur65", "de-gur65", "Gurevych 2005"),
    _similarity("de-zg222", "de-zg222", "Zesch & Gurevych 2006"),
    _similarity("de-yp-130", "de-yp130", "Meyer & Gurevych 2012"),
    _analogy("de-google-semantic", "de-semantic-google", KOEPER),
    _analogy("de-google-syntactic", "de-syntactic-google", KOEPER),
    _analogy("de-semrel", "de-analogies-semrel", "Scheible & Schulte im Walde 2014"),
    _analogy("el-google-semantic", "el-semantic_nocountries-google", PARIDON),
    _analogy("el-google-syntactic", "el-syntactic-google", PARIDON),
    _multi_simlex("es", "SPANISH", corrections=SPANISH_FALSE),
    _similarity("es-ws-353", "es-wordsim353-all", HASSAN),
    _similarity("es-mc-30", "es-mc30", HASSAN, ranked=False),
    _multi_simlex("et", "ESTONIAN"),
    _multi_simlex("fi", "FINNISH"),
    _similarity("fi-finnsim300", "fi-finnsim300", VENEKOSKI, corrections=FINNISH_DATES, ranked=False),
    _analogy("fi-venekoski", "fi-analogies-venekoski", VENEKOSKI),
    _multi_simlex("fr", "FRENCH"),
    _similarity("fr-rg-65", "fr-rg65", "Joubarne & Inkpen 2011"),
    _analogy("fr-google-semantic", "fr-semantic-google", GRAVE),
    _analogy("fr-google-syntactic", "fr-syntactic-google", GRAVE),
    _multi_simlex("he", "HEBREW"),
    _analogy("he-google-semantic", "he-semantic_no_countries-google", MIKOLOV),
    _analogy("he-google-syntactic", "he-syntactic-google", MIKOLOV),
    _analogy("hi-google-semantic", "hi-semantic-google", GRAVE),
    _analogy("hi-google-syntactic", "hi-syntactic-google", GRAVE),
    _leviant("it-simlex-999", "simlex-italian"),
    _leviant("it-ws-353", "ws-353/wordsim353-italian"),
    _leviant("it-ws-353-sim", "ws-353/wordsim353-italian-sim", ranked=False),
    _leviant("it-ws-353-rel", "ws-353/wordsim353-italian-rel", ranked=False),
    _analogy("it-google-semantic", "it-semantic-google", BERARDI),
    _analogy("it-google-syntactic", "it-syntactic-google", BERARDI),
    _similarity("nl-rg-65-sim", "nl-rg65-sim", POSTMA),
    _similarity("nl-rg-65-rel", "nl-rg65-rel", POSTMA, ranked=False),
    _similarity("nl-rg-65-no", "nl-rg65-no", POSTMA, ranked=False),
    _similarity("nl-mc-30-sim", "nl-mc30-sim", POSTMA, ranked=False),
    _similarity("nl-mc-30-rel", "nl-mc30-rel", POSTMA, ranked=False),
    _similarity("nl-mc-30-no", "nl-mc30-no", POSTMA, ranked=False),
    _analogy("nl-google-semantic", "nl-semantic_nocountries-google", PARIDON),
    _analogy("nl-google-syntactic", "nl-syntactic-google", PARIDON),
    _multi_simlex("pl", "POLISH"),
    _analogy("pl-google-semantic", "pl-semantic-google", GRAVE),
    _analogy("pl-google-syntactic", "pl-syntactic-google", GRAVE),
    _similarity("pt-simlex-999", "pt-simlex999", RODRIGUES),
    _similarity("pt-ws-353", "pt-wordsim353", RODRIGUES),
    _similarity("pt-rw", "pt-rarewords2034", RODRIGUES),
    _analogy("pt-google-semantic", "pt-semantic-google", RODRIGUES),
    _analogy("pt-google-syntactic", "pt-syntactic-google", RODRIGUES),
    _similarity("ro-ws-353", "ro-wordsim353-all", HASSAN),
    _similarity("ro-mc-30", "ro-mc30", HASSAN, ranked=False),
    _multi_simlex("ru", "RUSSIAN"),
    _similarity("ru-hj", "ru-hj398", "Panchenko et al. 2017"),
    _leviant("ru-simlex-999", "simlex-russian", ranked=False),
    _leviant("ru-ws-353", "ws-353/wordsim353-russian", ranked=False),
    _leviant("ru-ws-353-sim", "ws-353/wordsim353-russian-sim", ranked=False),
    _leviant("ru-ws-353-rel", "ws-353/wordsim353-russian-rel", ranked=False),
    _multi_simlex("yue", "CANTONESE"),
    _multi_simlex("zh", "CHINESE"),
    _similarity("zh-240", "zh-240", CHEN),
    _similarity("zh-297", "zh-297", CHEN),
    _analogy("zh-google-semantic", "zh-semantic-google", CHEN),
]
