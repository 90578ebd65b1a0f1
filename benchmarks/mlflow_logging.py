"""The CPU time of logging one run to MLflow.

python benchmarks/mlflow_logging.py OUT    # logs copies of the store's largest run to a scratch store
"""

import statistics
import sys
import tempfile
import time

from harness.results.store import Store

REPEATS = 7

if __name__ == "__main__":
    source = Store(sys.argv[1], create=False)
    largest = max(source.summaries(), key=lambda each: len(each.results))
    record = source.record(largest.run_id, outcomes=True)
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        for copy in range(1 + REPEATS):  # the first also makes the database
            start = time.process_time()
            store.log(record.model_copy(update={"embedding_key": str(copy)}), {})
            seconds.append(time.process_time() - start)
    print(f"{len(record.results)} tasks: {1000 * statistics.median(seconds[1:]):.0f} ms a run")
