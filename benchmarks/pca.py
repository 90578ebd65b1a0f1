"""Our principal axes beside scikit-learn's PCA.

python benchmarks/pca.py VECTORS

The input is the vectors after `ppa`, which has emptied seven axes, plus one. `ica` has to leave empty
axes out, and counts an axis as empty below 1e-8 of the largest variance.
"""

import sys
import time
import tracemalloc

import numpy as np
from sklearn.decomposition import PCA

import harness
from harness.method import Context
from harness.methods import Ppa
from harness.methods.core.geometry import covariance

VARIANCES = {
    "ours": lambda vectors: np.linalg.eigh(covariance(vectors)[1])[0],
    "scikit-learn, float32": lambda vectors: PCA().fit(vectors).explained_variance_,
    "scikit-learn, float32, centred first": lambda vectors: (
        PCA().fit(vectors - vectors.mean(axis=0)).explained_variance_
    ),
    "scikit-learn, float64": lambda vectors: PCA().fit(vectors.astype(np.float64)).explained_variance_,
    "scikit-learn, full SVD": lambda vectors: PCA(svd_solver="full").fit(vectors).explained_variance_,
}


def main(path):
    vectors = Ppa(axes=7).apply(harness.load(path), Context()).vectors + 1
    print("| PCA | CPU seconds | Extra MB | Empty axes found, of 7 |\n|---|--:|--:|--:|")
    for name, compute in VARIANCES.items():
        tracemalloc.start()
        start = time.process_time()
        variances = compute(vectors)
        seconds = time.process_time() - start
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        empty = np.count_nonzero(variances <= 1e-8 * variances.max())
        print(f"| {name} | {seconds:.2f} | {peak / 1e6:.0f} | {empty} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
