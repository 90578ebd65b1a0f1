"""Runs, edits, deletions and cache wipes in any order: each row's score is what a fresh computation gives."""

import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import harness
from harness.corpus import Corpus
from harness.io import cache
from harness.method import Context
from harness.methods import Word2Vec
from harness.results.store import Store

SETTINGS = {"dim": 6, "epochs": 1, "sample": 1e-3}
CHOICE = st.integers(0, 1)


def test_every_row_has_the_score_of_a_fresh_computation(
    out, write, pairs, plugin, lee, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    texts = [lee.read_bytes()[:250_000], lee.read_bytes()[100_000:]]

    def fresh(text, variant, columns, seed):
        """With no plan, store or shared cache."""
        with cache.using(tmp_path / "reference"):
            corpus = Corpus.find([str(write(f"reference/{text}.txt", texts[text]))])
            embedding = Word2Vec(**SETTINGS).train(corpus, Context(seed))
            embedding = embedding.with_vectors(embedding.vectors[:, :columns])
            report = harness.evaluate(embedding, f"similarity:{pairs(f'reference/{variant}.csv', variant)}")
        return next(row["value"] for row in report.results if row["metric"] == "spearman")

    class Workspace(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.store = Store(out)
            for record in self.store.summaries():
                self.store.delete(record.run_id)
            self.expected = {}
            self.edit_corpus(0)
            self.edit_task(0)
            self.edit_plugin(3)

        @rule(text=CHOICE)
        def edit_corpus(self, text):
            self.text = text
            write("text.txt", texts[text])

        @rule(variant=CHOICE)
        def edit_task(self, variant):
            self.variant = variant
            pairs(variant=variant)

        @rule(columns=st.integers(3, 4))
        def edit_plugin(self, columns):
            self.columns = columns
            plugin(f"return embedding.with_vectors(embedding.vectors[:, :{columns}])")

        @rule(seeds=st.sets(CHOICE, min_size=1), prefix=st.sampled_from(["", "./", f"{tmp_path}/"]))
        def run_trainer(self, seeds, prefix):
            self.run("word2vec", None, seeds, prefix)

        @rule(seeds=st.sets(CHOICE, min_size=1), prefix=st.sampled_from(["", "./"]))
        def run_chain(self, seeds, prefix):
            self.run("extra", self.columns, seeds, prefix)

        def run(self, method, columns, seeds, prefix):
            options = {"corpus": f"{prefix}text.txt", "seed": sorted(seeds), "threads": 1, "set": SETTINGS}
            report = harness.run(method, f"similarity:{prefix}pairs.csv", out=out, **options)
            assert len(report.records) == len(seeds)
            for record in report.records:
                expected = fresh(self.text, self.variant, columns, record.seed)
                assert record.results[0].score("spearman").value == expected
                assert self.expected.setdefault(record.run_id, expected) == expected

        @rule(place=st.integers(0, 9))
        def delete_a_run(self, place):
            if self.expected:
                run_id = list(self.expected)[place % len(self.expected)]
                harness.delete(run_id, out=out)
                shutil.rmtree(out / "artifacts" / run_id)
                del self.expected[run_id]

        @rule(cut=st.booleans())
        def wipe_the_cache(self, cut):
            for path in Path("cache").glob("*/*/[!.]*") if cut else []:
                os.truncate(path, path.stat().st_size // 2)
            if not cut:
                shutil.rmtree("cache", ignore_errors=True)

        @invariant()
        def rows_have_their_own_scores(self):
            if not self.expected:
                return
            folder = harness.leaderboard.refresh(self.store)
            for board in json.loads((folder / "leaderboard.json").read_text())["boards"]:
                for row in board["rows"]:
                    values = [self.expected[run_id] for run_id in row["run_ids"]]
                    (score,) = (each for each in row["scores"] if each["metric"] == "spearman")
                    assert score["value"] == pytest.approx(sum(values) / len(values), abs=1e-4)
                    assert row["rank"] is None or row["dim"] in (SETTINGS["dim"], self.columns)

    run_state_machine_as_test(Workspace, settings=settings(max_examples=4, stateful_step_count=14))
