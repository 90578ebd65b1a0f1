"""The judge: vectors from elsewhere, which say how alike two words are."""

import zipfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from harness.corpus import Corpus
from harness.corpus.text import NAMED
from harness.embedding import Array, Embedding, unit_rows
from harness.io.files import open_bytes
from harness.vectors import word2vec

FILES = {"google-news": ("vectors/googlenews-29k-300d.bin.gz",), "starter": tuple(NAMED["starter"])}
IN_ARCHIVE = "word2vec_sample/pruned.word2vec.txt"  # NLTK's download is a zip, where a mirror has a cut of it

STAND_IN_DIM = 64
STAND_IN_MIN_COUNT = 5
PASSAGE = 40  # tokens


def load(name: str, paths: Sequence[Path]) -> Embedding:
    """`paths` start with those of `FILES[name]`."""
    if name == "starter":
        return _stand_in()
    return _pretrained(paths[0])


@lru_cache(maxsize=1)
def _pretrained(path: Path) -> Embedding:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive, archive.open(IN_ARCHIVE) as file:
            words, vectors = word2vec.read(path, file)
    else:
        with open_bytes(path) as file:
            words, vectors = word2vec.read(path, file)
    return from_vectors([word.decode() for word in words], vectors)


@lru_cache(maxsize=1)
def _stand_in() -> Embedding:
    """Latent semantic analysis of the starter's own text: a weak judge, and not an independent one."""
    from scipy import sparse
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfTransformer

    corpus = Corpus.find(["starter"])
    words = corpus.words(STAND_IN_MIN_COUNT)
    ids = corpus.ids(0, len(corpus))
    ids = ids[(ids >= 0) & (ids < len(words))]
    passages = np.arange(len(ids)) // PASSAGE
    counts = sparse.csr_matrix((np.ones(len(ids)), (passages, ids)))
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    return from_vectors(words, TruncatedSVD(STAND_IN_DIM, random_state=0).fit_transform(weights.T))


def from_vectors(words: Sequence[str], vectors: Array) -> Embedding:
    """Centred unit rows, so that two unrelated words have a cosine near 0."""
    units = unit_rows(vectors)
    return Embedding(words, unit_rows(units - units.mean(axis=0)))
