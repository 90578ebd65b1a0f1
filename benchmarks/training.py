"""Trainers and transforms, beside gensim's skip-gram."""

import numpy as np
from gensim.models import Word2Vec as Peer
from measure import THREADS, command, row, scratch, timed
from threadpoolctl import threadpool_limits

import harness
from harness import methods, registry
from harness.corpus import Corpus
from harness.method import Context
from harness.methods.baselines import write_lines
from harness.methods.core.cooccurrence import Cooccurrences
from harness.steps import metered

GENSIM_DEFAULTS = {"dim": 100, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5}
TRANSFORMS = """concept-rotation polar sov parsimax spine ica ppa binary binary-ppa hard-debias strong-debias leace
normalize"""


def quality(vectors):
    results = harness.evaluate(vectors, "similarity/mean,analogy/google").results
    return "similarity {:.1f}, analogy {:.1f}".format(*(each["value"] for each in results[:2]))


def gensim_training(corpus, method, folder):
    """Training alone: its vocabulary pass is not counted."""
    write_lines(corpus, method.min_count, lines := folder / "lines.txt")
    shared = method.model_dump(include={"window", "negative", "sample", "min_count"})
    model = Peer(vector_size=method.dim, sg=1, workers=THREADS, **shared)
    model.build_vocab(corpus_file=str(lines))
    return timed(lambda: model.train(corpus_file=str(lines), total_words=model.corpus_total_words, epochs=method.epochs))[0], model.wv


def compile_kernels(names):
    for name in names:
        small = {key: 1 for key in ("epochs", "iterations") if key in registry.method(name).model_fields}
        registry.method(name)(dim=8, **small).train(Corpus.find(["starter"]), Context(threads=THREADS))


def skipgram(state):
    """At the standard settings, through the command line and the Python API."""
    compile_kernels(["word2vec"])
    with scratch() as folder:
        seconds, peer = gensim_training(Corpus.find([state.corpus]), methods.Word2Vec(), folder)
        state.epoch = seconds / methods.Word2Vec().epochs
        row("gensim, 3 epochs", seconds, remark=quality(peer))
        for name in "word2vec", "biimp":
            options = {"corpus": state.corpus, "threads": THREADS, "out": folder / "out", "save": folder / "v.emb"}
            trained = harness.run(name, "none", **options).seconds["train"]
            row(f"`{name}`, training", trained, "gensim", seconds, quality(folder / "v.emb"))
    with scratch() as folder:
        words = "--corpus", state.corpus, "--threads", THREADS, "--out", folder / "out"
        whole, peak, _ = command("run", "--method", "word2vec", "--task", "none", *words)
        row("`word2vec`, the whole command from an empty cache", whole, "gensim's training", seconds, f"{peak:.0f} MB")


def defaults(state):
    """At gensim's default settings, on other text if some is named."""
    compile_kernels(["word2vec"])
    method, corpus = methods.Word2Vec(**GENSIM_DEFAULTS), Corpus.find([state.other_corpus or state.corpus])
    with scratch() as folder:
        peer_seconds, peer = gensim_training(corpus, method, folder)
        seconds, ours = timed(lambda: method.train(corpus, Context(threads=THREADS)))
    row("`word2vec` at gensim's defaults", seconds, "gensim", peer_seconds, f"{quality(ours)}; gensim: {quality(peer)}")


def threads(state):
    compile_kernels(["word2vec"])
    corpus, matrix = Corpus.find([state.corpus]), np.ones((4000, 4000), np.float32)
    len(corpus)
    ours, theirs = {}, {}
    for count in 1, THREADS:
        ours[count] = timed(lambda count=count: methods.Word2Vec(epochs=1).train(corpus, Context(threads=count)), 2)[0]
        with threadpool_limits(count):
            theirs[count] = timed(lambda: matrix @ matrix, 4)[0]
    remark = f"a matrix product gains {theirs[1] / theirs[THREADS]:.2f}x, training {ours[1] / ours[THREADS]:.2f}x"
    row("`word2vec` epoch, two threads", ours[THREADS], "one thread", ours[1], remark)


def _against_an_epoch(state, step, work, share=1):
    with metered(THREADS) as usage:
        work()
    row(step, usage.seconds * share, "G", state.gensim_epoch(), f"{usage.peak_mb:.0f} MB")


def trainers(state):
    """Against G, one epoch of gensim's skip-gram. Trainers run for a few rounds, each of which costs the same."""
    compile_kernels(["glove", "oiwe-ipg", "word2sense"])
    state.gensim_epoch()
    corpus = Corpus.find([state.corpus])
    with scratch():
        len(corpus)
        _against_an_epoch(state, "`glove`, counting", lambda: Cooccurrences.count(corpus, 5, 1 / np.arange(1, 16), 1024, THREADS))
        for name in "glove", "uniimp", "oiwe-ipg":
            method = registry.method(name)(epochs=2)
            _against_an_epoch(state, f"`{name}`, an epoch", lambda m=method: m.train(corpus, Context(threads=THREADS)), 1 / 2)
        _against_an_epoch(state, "`word2sense`, all of it", lambda: methods.Word2Sense().train(corpus, Context(threads=THREADS)))


def transforms(state):
    base = state.embedding()
    state.gensim_epoch()
    for name in TRANSFORMS.split():
        method = registry.method(name)()
        _against_an_epoch(state, f"`{name}`", lambda method=method: method.apply(base, Context(threads=THREADS)))
