"""The tasks of this family. Intrusion and recall are ranked; the other two are reported."""

from harness.io import sources

from .concept_recall import ConceptRecall
from .intrusion import Intrusion
from .recall import Recall
from .semcat import Semcat

SEMCAT_FILES = sources.names_under("interpretability/semcat/")

SEMCAT = "Şenel, Utlu, Yücesoy, Koç & Çukur 2018"
GOOGLE_NEWS = "Mikolov, Sutskever, Chen, Corrado & Dean 2013 (Google News vectors)"
WORDNET = "Miller 1995 (WordNet)"
WORDNET_LICENCE = "WordNet 3.0"

TASKS = [
    ConceptRecall(name="interpretability/concepts", credit=WORDNET, licence=WORDNET_LICENCE),
    Semcat(name="interpretability/semcat", files=SEMCAT_FILES, credit=SEMCAT),
    Intrusion(name="interpretability/intrusion", credit=f"Chang et al. 2009; {GOOGLE_NEWS}"),
    Recall(
        name="interpretability/recall",
        files=SEMCAT_FILES,
        credit=f"{WORDNET}; Roget 1911; {SEMCAT}; {GOOGLE_NEWS}",
    ),
    ConceptRecall(
        name="interpretability/starter-concepts",
        suite="starter",
        concepts="starter",
        credit=WORDNET,
        licence=WORDNET_LICENCE,
    ),
    Semcat(
        name="interpretability/starter-categories",
        suite="starter",
        files=("bundled:categories.tsv",),
        concepts="starter",
        credit=WORDNET,
        licence=WORDNET_LICENCE,
    ),
    Intrusion(
        name="interpretability/starter-intrusion",
        suite="starter",
        judge="starter",
        credit="Chang et al. 2009; the judge is a stand-in, made from the starter's own text",
    ),
    Recall(
        name="interpretability/starter-recall",
        suite="starter",
        judge="starter",
        thesauri=("starter",),
        credit=WORDNET,
        licence=WORDNET_LICENCE,
    ),
]
