"""Derives the starter's lists from WordNet. Run `python -m harness.lexicons.bundle` to write them again."""

from collections import Counter
from pathlib import Path

from ..corpus import Corpus
from ..io import sources
from ..tokens.vocabulary import Vocabulary
from . import trees, wordnet

CONCEPTS, CATEGORY_SIZE = 128, 20
CATEGORIES = ("animal", "body", "feeling", "food", "location", "person", "substance", "time")


def write(folder: Path) -> None:
    vocabulary, path = Vocabulary(Corpus.find(["starter"]).words(5)), sources.fetch(wordnet.FILE)
    groups = trees.split_largest(wordnet.read_tree(path), vocabulary, CONCEPTS, smallest=15)
    concepts = [(name, " ".join(vocabulary[row] for row in rows)) for name, rows in groups.items()]

    categories, antonyms = [], set()
    with wordnet.opened(path) as net:
        for word in (word for word in vocabulary if word.isalpha() and len(word) > 2):
            senses = net.synsets(word)
            kinds = Counter(sense.lexname() for sense in senses)
            # A word stands for a category if that is its first sense, and half or more of its senses.
            if senses and word in senses[0].lemma_names() and 2 * kinds[senses[0].lexname()] >= len(senses):
                categories.append((senses[0].lexname().removeprefix("noun."), word))
            opposites = (antonym.name() for lemma in net.lemmas(word) for antonym in lemma.antonyms())
            antonyms |= {(word, other) for other in opposites if word < other and other in vocabulary.exact}
    chosen = [
        row for name in CATEGORIES for row in [row for row in categories if row[0] == name][:CATEGORY_SIZE]
    ]

    notice = "# Derived from WordNet 3.0 by harness.lexicons.bundle. See WORDNET-LICENSE.\n"
    for name, rows in ("concepts", concepts), ("categories", chosen), ("antonyms", sorted(antonyms)):
        (folder / f"{name}.tsv").write_text(
            notice + "".join(f"{a}\t{b}\n" for a, b in rows), encoding="utf-8"
        )


if __name__ == "__main__":
    write(sources.BUNDLED)
