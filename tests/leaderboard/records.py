"""Made-up runs, so that no test of the leaderboard has to train."""

import hashlib

import numpy as np

from harness.results.records import Provenance, Record, Result
from harness.scores import HIGHER, LOWER, Absent, measure

ITEMS = np.random.default_rng(0).normal(0, 15, 400)
ITEMS -= ITEMS.mean()


def record(label, scores, seed=1, jitter=0, **more):
    """Every row finds the same items hard, up to `jitter`. A score of None is undefined."""
    results = []
    for task, value in scores.items():
        scale = LOWER if task.startswith("fairness") else HIGHER
        names = {"task": task, "task_id": task, "key": task, "requested_as": task}
        result = Result(**names, checksum=task, code={}, ranked="dev" not in task, headline={"m": scale})
        if value is None:
            result.absent.append(Absent(metric="m", reason="undefined"))
        else:
            own = np.random.default_rng([*label.encode(), seed]).normal(0, 1, 400)
            outcomes = value + ITEMS + jitter * (own - own.mean())
            result.scores.append(measure("m", outcomes, ids=np.arange(400), total=400).estimated(task))
        results.append(result)
    fields = {
        "method": label,
        "label": label,
        "row_key": label,
        "embedding_key": f"{label}{seed}",
        "code": {},
        "run_id": hashlib.md5(f"{label}{seed}{more}".encode()).hexdigest(),
    }
    fields |= {"arguments": ["--method", label], "params": {}, "source": "text", "source_checksum": "s"}
    fields |= {"trained": True, "vocabulary": "v", "words": 9, "dim": 3, "bytes_per_word": 12}
    fields |= {"embedding": Provenance(digest=label)}
    return Record(**fields | more, seed=seed, threads=1, results=results)
