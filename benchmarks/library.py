"""Times `harness.train` beside gensim's skip-gram, each from token lists in memory to vectors.

python benchmarks/library.py TEXT [--threads N] [--cpu] [--only SECTION ...] [--gensim-seconds S]

TEXT has 10 million tokens or more, set apart by spaces. Both sides have gensim's defaults.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

from measure import THREADS, row

import harness
from harness.io.files import open_bytes

LARGE, SMALL = 10_000_000, 50_000
LONGEST_LINE = 10_000  # gensim drops a line's tokens past this
GENSIM_DEFAULTS = {"dim": 100, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5, "min_count": 5}
REPEATS = 5


def token_lists(path, count):
    lists = []
    with open_bytes(path) as file:
        for line in file:
            tokens = line.decode().split()[:count]
            lists += [tokens[start : start + LONGEST_LINE] for start in range(0, len(tokens), LONGEST_LINE)]
            count -= len(tokens)
            if not count:
                return lists
    raise SystemExit(f"{path} is {count:,} tokens short")


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds_of(work, arguments, repeats=1):
    clock = cpu_seconds if arguments.cpu else time.perf_counter
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def ours(lists, arguments):
    return harness.train(lists, threads=arguments.threads, quiet=True, **GENSIM_DEFAULTS)


def gensim(lists, arguments):
    from gensim.models import Word2Vec

    return Word2Vec(lists, sg=1, workers=arguments.threads).wv


def imports(arguments):
    def seconds(code):
        return seconds_of(
            lambda: subprocess.run([sys.executable, "-P", "-c", code], check=True), arguments, 3
        )

    peer = seconds("import gensim")
    for code in "import harness", "from harness import train":
        own = seconds(code)
        row(f"`{code}`", own, "`import gensim`", peer, f"{own / peer:.2f} of its time")


def small(arguments):
    lists = token_lists(arguments.text, SMALL)
    assert set(ours(lists, arguments).words) == set(
        gensim(lists, arguments).index_to_key
    )  # and both are warm
    own = seconds_of(lambda: ours(lists, arguments), arguments, REPEATS)
    peer = seconds_of(lambda: gensim(lists, arguments), arguments, REPEATS)
    row(f"{SMALL:,} tokens", own, "gensim", peer)


def large(arguments):
    ours(token_lists(arguments.text, SMALL), arguments)  # kernels are compiled once for an installation
    lists = token_lists(arguments.text, LARGE)
    own = seconds_of(lambda: ours(lists, arguments), arguments)
    peer = arguments.gensim_seconds or seconds_of(lambda: gensim(lists, arguments), arguments)
    row(f"{LARGE:,} tokens", own, "gensim", peer)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (imports, small, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--threads", type=int, default=THREADS)
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument(
        "--gensim-seconds", type=float, help="its time on the large text, from an earlier run"
    )
    arguments = parser.parse_args()
    print("| Step | Time | Peer | Ratio | |\n|---|--:|---|--:|---|")
    for name in arguments.only:
        sections[name](arguments)
