"""Trainers and transforms, beside gensim's skip-gram."""

import json

import numpy as np
from measure import THREADS, command, row, timed
from threadpoolctl import threadpool_limits

import harness
from harness import registry
from harness.corpus import Corpus
from harness.method import Context
from harness.methods import Gensim, Word2Vec
from harness.methods.core.cooccurrence import Cooccurrences

EPOCHS = 3  # beside gensim, which would take hours over the default number
GENSIM_DEFAULTS = {"dim": 100, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5}
TRANSFORMS = (
    "concept-rotation polar sov parsimax spine ica ppa binary binary-ppa hard-debias strong-debias leace"
    " cluster-rotation sae"
)


def quality(vectors):
    results = harness.evaluate(vectors, "similarity/mean,analogy/google").results
    values = {(each["task"], each["metric"]): each["value"] for each in results}
    similarity, analogy = values["similarity/mean", "spearman"], values["analogy/google", "accuracy"]
    return f"similarity {similarity:.1f}, analogy {analogy:.1f}"


def compile_kernels(*names):
    for name in names:
        small = {key: 1 for key in ("epochs", "iterations") if key in registry.method(name).model_fields}
        registry.method(name)(dim=8, **small).train(Corpus.find(["starter"]), Context(threads=THREADS))


def through_the_command_line(state, method, *more):
    """The seconds that the run reports for training, and what its process took."""
    words = "--corpus", state.corpus, "--threads", THREADS, "--out", state.folder / "out", "--json", *more
    usage = command("run", "--method", method, "--task", "none", *words)
    return json.loads(usage.output)["seconds"]["train"], usage


def skipgram(state):
    compile_kernels("word2vec")
    _, peer = state.gensim
    seconds = state.gensim_epoch() * EPOCHS
    row(f"gensim, {EPOCHS} epochs", seconds, remark="three times one epoch" if state.quick else quality(peer))
    for name in "word2vec", "biimp":
        trained, usage = through_the_command_line(
            state, name, "--set", f"epochs={EPOCHS}", "--save", saved := state.folder / f"{name}-short.emb"
        )
        row(f"`{name}`, training", trained, "gensim", seconds, quality(saved))
        row(f"`{name}`, the whole command", usage.seconds, "gensim", seconds, f"{usage.resident_mb:.0f} MB")
    trained, _ = through_the_command_line(state, "word2vec", "--save", saved := state.folder / "word2vec.emb")
    row("`word2vec`, training for its default epochs", trained, "gensim", seconds, quality(saved))


def defaults(state):
    """At gensim's default settings, through the Python API, on the other text if one is named."""
    compile_kernels("word2vec")
    corpus, context = Corpus.find([state.other_corpus or state.corpus]), Context(threads=THREADS)
    settings = GENSIM_DEFAULTS | ({"epochs": 1} if state.quick else {})
    peer_seconds, peer = Gensim(**settings).timed(corpus, context)
    seconds, ours = timed(lambda: Word2Vec(**settings).train(corpus, context))
    row(
        "`word2vec` at gensim's defaults",
        seconds,
        "gensim",
        peer_seconds,
        f"{quality(ours)}; gensim: {quality(peer)}",
    )


def threads(state):
    compile_kernels("word2vec")
    corpus, matrix = Corpus.find([state.corpus]), np.ones((4000, 4000), np.float32)
    len(corpus)
    ours, theirs = {}, {}
    for count in 1, THREADS:
        ours[count] = timed(lambda count=count: Word2Vec(epochs=1).train(corpus, Context(threads=count)), 2)[
            0
        ]
        with threadpool_limits(count):
            theirs[count] = timed(lambda: matrix @ matrix, 3)[0]
    remark = (
        f"a matrix product gains {theirs[1] / theirs[THREADS]:.2f}x, training {ours[1] / ours[THREADS]:.2f}x"
    )
    row("`word2vec`, an epoch on two threads", ours[THREADS], "one thread", ours[1], remark)


def _against_an_epoch(state, name):
    if state.methods and name not in state.methods:
        return
    epochs, fewer = getattr(registry.method(name)(), "epochs", 1), ()
    if state.quick and epochs > 3:
        epochs, fewer = 3, ("--set", "epochs=3")
    seconds, usage = through_the_command_line(state, name, *fewer)
    step = f"`{name}`" + f", one of {epochs} epochs" * (epochs > 1)
    row(step, seconds / epochs, "an epoch of gensim", state.gensim_epoch(), f"{usage.resident_mb:.0f} MB")


def trainers(state):
    compile_kernels("glove", "oiwe-ipg", "word2sense")
    corpus = Corpus.find([state.corpus])
    len(corpus)
    seconds, _ = timed(lambda: Cooccurrences.count(corpus, 5, 1 / np.arange(1, 16), 1024, THREADS))
    row("`glove`, counting", seconds, "an epoch of gensim", state.gensim_epoch())
    for name in "glove", "uniimp", "oiwe-ipg", "word2sense":
        _against_an_epoch(state, name)


def transforms(state):
    state.embedding()
    for name in TRANSFORMS.split():
        _against_an_epoch(state, name)
