import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which the limit below has to reach)
from hypothesis import settings
from threadpoolctl import threadpool_limits

import harness
from harness import registry
from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.io import sources
from harness.method import Context
from harness.methods import Word2Vec
from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.results.store import Store
from harness.subwords import Subwords
from harness.subwords.hashing import ngram_hashes
from harness.subwords.table import ALL_HASHES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    os.environ.update(HARNESS_CACHE=str(tmp_path_factory.mktemp("cache")), HARNESS_OFFLINE="1")
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell turns it off for a background job
    # Tests run side by side, and idle BLAS threads spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def mirror():
    if not os.environ.get("HARNESS_DATA"):
        pytest.skip("needs the public datasets: set HARNESS_DATA to a mirror of them")
    return Path(os.environ["HARNESS_DATA"])


@pytest.fixture(scope="session")
def google_news(mirror):
    if not (path := mirror / "vectors/googlenews-29k-300d.bin.gz").exists():
        pytest.skip("needs the Google News sample in the mirror")
    return harness.load(path)


@pytest.fixture(scope="session")
def lower_news(google_news):
    return google_news.restrict(word for word in google_news.words if word == word.lower())


@pytest.fixture(scope="session")
def lee():
    """60,000 tokens of news."""
    return sources.fetch("gensim:lee_background.cor")


@pytest.fixture(scope="session")
def trained(isolated):
    return Word2Vec(dim=24, epochs=5, sample=1e-3).train(Corpus.find(["starter"]), Context())


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    assert store.experiment
    return store.folder


@pytest.fixture
def out(tmp_path, empty_store):
    """MLflow takes seconds to make its tables, so each test gets a copy."""
    return shutil.copytree(empty_store, tmp_path / "out")


@pytest.fixture
def quick(lee, out):
    """Options for a run of a fraction of a second."""
    return {"config": "starter", "corpus": lee, "threads": 1, "out": out, "set": {"dim": 16, "epochs": 2}}


@pytest.fixture
def boards(out):
    """What leaderboard.json says now."""
    return lambda folder=out: json.loads((folder / "leaderboard/leaderboard.json").read_text())["boards"]


@pytest.fixture
def pairs(write):
    """Writes a similarity set of words that the Lee corpus has. Each `variant` rates them otherwise."""
    text = "police army government minister people year week day man fire water world city country"
    text += " president israel australia sydney attack security force leader time group state"
    words = text.split()

    def pairs(name="pairs.csv", variant=0):
        listed = [(a, b) for index, a in enumerate(words) for b in words[index + 1 : index + 4]]
        ratings = np.random.default_rng(variant).permutation(len(listed))
        return write(
            name, "".join(f"{a},{b},{rating}\n" for (a, b), rating in zip(listed, ratings, strict=True))
        )

    return pairs


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs a method from its source, as another package would. Call it again to edit it."""
    site = tmp_path / "site"
    (site / "extra-1.dist-info").mkdir(parents=True)
    (site / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1")
    (site / "extra-1.dist-info/entry_points.txt").write_text("[harness.methods]\nextra = extra:Extra")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in "extra", "neighbour":
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        registry.methods.cache_clear()

    def plugin(body, neighbour=""):
        (site / "neighbour.py").write_text(neighbour)
        (site / "extra.py").write_text(
            "import pathlib\nfrom neighbour import *\nfrom harness.method import Transform\n"
            "class Extra(Transform):\n    name, citation = 'extra', 'none'\n"
            f"    def apply(self, embedding, context):\n        {body}\n"
        )
        forget()

    yield plugin
    forget()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(tmp_path):
    def cli(*words):
        command = [sys.executable, "-P", "-m", "harness", *map(str, words)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return cli


@pytest.fixture(scope="session")
def values():
    """One task's scores by metric."""
    return lambda embedding, task: {
        each.metric: each.value for each in score(embedding, ReadyTask.of(task)).scores
    }


@pytest.fixture(scope="session")
def spelling():
    """N-grams that give just these words just these vectors: each word has one, which is all of it."""

    def spelling(words, vectors):
        hashes = [ngram_hashes([word], len(word) + 2, len(word) + 2)[0][0] for word in words]
        order = np.argsort(hashes)
        vectors = np.asarray(vectors, np.float32)
        return Subwords(3, 30, ALL_HASHES, np.array(hashes)[order], order, vectors, 0 * vectors[0])

    return spelling


@pytest.fixture(scope="session")
def noise():
    def noise(words=200, dim=8, seed=0):
        words = [f"w{index}" for index in range(words)] if isinstance(words, int) else words
        return Embedding(words, np.random.default_rng(seed).standard_normal((len(words), dim)))

    return noise
