"""Does doubling an iterative method's default effort move its scores?

python benchmarks/convergence.py CORPUS [METHOD ...]
"""

import sys

import harness
from harness import registry
from harness.corpus import Corpus
from harness.methods.trainers.word2vec import automatic_epochs

EFFORT = {
    "parsimax": "sweeps",
    "ica": "iterations",
    "spine": "steps",
    "sae": "steps",
    "sov": "passes",
    "word2sense": "iterations",
    "glove": "epochs",
    "uniimp": "epochs",
    "oiwe-ipg": "epochs",
    "word2vec": "epochs",
}
SCORES = [
    ("similarity/mean", "spearman"),
    ("interpretability/semcat", "is_pos"),
    ("interpretability/semcat", "is_neg"),
    ("similarity/simverb-3500", "spearman"),  # the development sets
    ("analogy/msr", "accuracy"),
    ("categorization/battig", "neighbour_purity"),
]


def value(results, task, metric):
    return next((each["value"] for each in results if (each["task"], each["metric"]) == (task, metric)), None)


def main(corpus, *methods):
    print("| Method | Effort | Similarity | IS+ | IS- | SimVerb | MSR | Battig |\n|---|---|" + "--:|" * 6)
    for method in methods or EFFORT:
        key = EFFORT[method]
        default = registry.method(method).model_fields[key].default
        if default == "auto":
            default = automatic_epochs(Corpus.find([corpus]).counts().sum())
        usual, doubled = (
            harness.run(
                method, [task for task, _ in SCORES], corpus=corpus, set={f"{method}.{key}": effort}
            ).results
            for effort in (default, 2 * default)
        )
        pairs = [(value(usual, *score), value(doubled, *score)) for score in SCORES]
        cells = ["" if before is None else f"{before:.1f} ({after - before:+.1f})" for before, after in pairs]
        print(f"| `{method}` | {default} {key} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
