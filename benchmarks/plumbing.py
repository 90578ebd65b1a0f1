"""Reading text and vectors, starting up, growing inputs, and the leaderboard."""

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from measure import THREADS, command, process, row, scratch, timed, unpacked

import harness
from harness import vectors
from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.results.boards import boards_of
from harness.results.store import Store
from harness.results.store.writer import now


def reading(state):
    len(Corpus.find(["starter"]))
    with scratch() as folder:
        text = str(unpacked(state.other_corpus or state.corpus, folder))
        seconds = timed(lambda: len(Corpus.find([text])))[0]
        row(
            "raw text to cached ids",
            seconds,
            "gensim's vocabulary pass",
            timed(lambda: Word2Vec().scan_vocab(corpus_file=text))[0],
        )

        harness.load(harness.io.sources.fetch("gensim:lee_fasttext.vec"))
        narrow = np.random.default_rng(0).standard_normal((400_000, 50))
        for embedding in state.embedding(), Embedding((f"word{n}" for n in range(len(narrow))), narrow):
            vectors.save(embedding, path := folder / "v.txt")
            peer = timed(lambda path=path: KeyedVectors.load_word2vec_format(path))[0]
            first, again = (timed(lambda path=path: harness.load(path))[0] for _ in range(2))
            row(
                "text vectors, {:,} x {}".format(*embedding.vectors.shape),
                first,
                "gensim",
                peer,
                f"again, memory-mapped: {again:.2f} s",
            )
    for words in ["--help"], ["list", "methods"]:
        peer = min(process("-c", "import gensim")[0] for _ in range(2))
        row(
            f"`harness {' '.join(words)}`",
            min(command(*words)[0] for _ in range(3)),
            "importing gensim",
            peer,
        )


def growth(state):
    """Tokenising and one epoch, on the corpus and on ten copies of it with the same vocabulary."""
    found = []
    for times in 1, 10:
        with scratch() as folder:
            settings = (
                "--set",
                "epochs=1",
                "--set",
                f"min_count={5 * times}",
                "--threads",
                THREADS,
                "--out",
                folder / "out",
            )
            found.append(
                command("run", "--task", "none", "--corpus", unpacked(state.corpus, folder, times), *settings)
            )
    (small, *before), (large, *after) = found
    remark = f"{large / small:.1f}x the time; {after[1] / before[1]:.2f}x the private memory; "
    remark += f"{after[0]:.0f} MB resident"
    row("`word2vec` on ten times the corpus, the whole command", large, remark=remark)


def commands(state):
    """The commands that only read, beside the time that importing MLflow's client takes."""
    peer = min(process("-c", "from mlflow import MlflowClient").seconds for _ in range(5))
    with scratch() as folder:
        out = "--out", folder / "out"
        run = (
            "run",
            "--method",
            "word2vec,biimp",
            "--task",
            "all",
            "--corpus",
            state.corpus,
            "--set",
            "epochs=1",
        )
        command(*run, *out)
        for words in (
            ("list", "runs"),
            ("compare", "word2vec", "biimp"),
            ("inspect", "biimp", "--word", "music"),
            ("inspect", "word2vec", "--dim", "0"),
            run,
        ):
            seconds = min(command(*words, *out).seconds for _ in range(5))
            name = "a finished `harness run`, repeated" if words is run else f"`harness {' '.join(words)}`"
            row(name, seconds, "importing MLflow's client", peer)


def leaderboard(state):
    """Copies of one starter run, ten seeds to a row."""
    with scratch() as folder:
        (run,) = harness.run("word2vec", "all", out=folder / "one").records
        store, seconds = Store(folder / "many"), {}
        for index in range(2000):
            row_number, seed = divmod(index, 10)
            names = {
                "row_key": str(row_number),
                "label": f"row {row_number}",
                "seed": seed,
                "has_poles": False,
            }
            store.finish(store._write(run.model_copy(update=names), now()).run_id)
            if index + 1 in (200, 2000):
                seconds[index + 1] = timed(lambda: harness.leaderboard.build(store.folder), 2)[0]
        kept = sum(len(each.seeds) for board in boards_of(store.summaries()) for each in board.rows)
    row(
        "leaderboard of 2,000 runs",
        seconds[2000],
        remark=f"{seconds[2000] / seconds[200]:.1f}x that of 200; {kept:,} runs on it",
    )
