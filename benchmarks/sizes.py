"""Every method, task family and command, from Python and from the command line, at two sizes."""

import shutil
from itertools import count

from convergence import EFFORT
from measure import THREADS, command, scratch, timed, unpacked

import harness
from harness import registry
from harness.corpus import Corpus
from harness.io import cache
from harness.method import Context, Trainer
from harness.methods import Gensim

SETTINGS = {"dim": 200, "window": 6, "min_count": 7}  # none of them a default
SHORT = {"epochs": 1, "iterations": 3, "sweeps": 3, "passes": 1, "steps": 500}


def _flags(options):
    settings = [("--set", f"{key}={value}") for key, value in options.get("set", {}).items()]
    others = [(f"--{key}", value) for key, value in options.items() if key != "set"]
    return [word for pair in others + settings for word in pair]


def _times(text, folder):
    """Each step's seconds from Python, then from the command line. New seeds keep runs from being reused."""
    seeds, base, out = count(1), folder / f"{text.name}.emb", folder / f"{text.name}-out"
    common = {"threads": THREADS, "out": out}

    def both(call, *words, **options):
        found = []
        for run in lambda given: call(**given), lambda given: command(*words, *_flags(given)):
            for kind in "cooccurrences", "scores":
                shutil.rmtree(cache.root() / kind, ignore_errors=True)
            found.append(timed(lambda run=run: run(common | options | {"seed": next(seeds)}))[0])
        return found

    def run(method, task, **options):
        def call(**given):
            if failed := harness.run(method, task, **given).failed:
                raise RuntimeError(failed)

        return both(call, "run", "--method", method, "--task", task, **options)

    peer = Gensim(**SETTINGS, epochs=1).timed(Corpus.find([str(text)]), Context(threads=THREADS))[0]
    yield "an epoch of gensim", [peer, None]
    brief = SETTINGS | {"epochs": 1}
    harness.run("biimp-hybrid", "none", corpus=text, set=brief, save=base, seed=0, **common)
    for name, kind in registry.methods().items():
        effort = EFFORT.get(name, "epochs")
        settings = {
            key: value
            for key, value in (SETTINGS | {effort: SHORT[effort]}).items()
            if key in kind.model_fields
        }
        source = {"corpus": text} if issubclass(kind, Trainer) else {"vectors": base}
        if name not in ("gensim", "pretrained"):
            yield f"`{name}`", run(name, "none", set=settings, **source)
    for family in registry.families():
        yield f"`--task {family}`", run("pretrained", family, vectors=base)

    first, second = (
        harness.run(name, "similarity", vectors=base, **common).records[0].run_id
        for name in ("ppa", "binary")
    )
    for call, words in (
        (lambda: harness.compare(first, second, out=out), ["compare", first, second]),
        (lambda: harness.leaderboard.build(out), ["leaderboard"]),
        (None, ["inspect", first, "--word", "music"]),
    ):
        yield f"`harness {words[0]}`", [call and timed(call)[0], command(*words, "--out", out).seconds]
    given = {"method": "biimp", "task": "none", "trials": 2, "corpus": text, "set": brief}
    yield "`harness tune`, 2 trials", both(harness.tune, "tune", **given)


def sizes(state):
    """On the first tenth of the other text, and on all of it. Iterative methods take a few rounds only."""
    with scratch() as folder:
        whole, tenth = unpacked(state.other_corpus or state.corpus, folder), folder / "tenth"
        tenth.write_bytes(whole.read_bytes()[: whole.stat().st_size // 10].rpartition(b" ")[0])
        print("\n| Seconds | A tenth: Python | command | Whole: Python | command |\n|---|--:|--:|--:|--:|")
        for (step, small), (_, large) in zip(_times(tenth, folder), _times(whole, folder), strict=True):
            cells = (f"{seconds:.1f}" if seconds else "" for seconds in small + large)
            print(f"| {step} | {' | '.join(cells)} |", flush=True)
