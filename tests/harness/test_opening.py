import numpy as np
import pytest
from typer.testing import CliRunner

import harness
from harness.cli.app import app
from harness.tokens.rule import TokenRule


def inspect(*words):
    done = CliRunner().invoke(app, ["inspect", *map(str, words)], catch_exceptions=False)
    return [line.split() for line in done.stdout.splitlines() if line.strip()][2:]


def test_a_run_is_loaded_by_name_or_id_unless_a_file_has_that_name(quick, noise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out = quick["out"]
    (record,) = harness.run("random", "none", save="saved.emb", **quick | {"set": {"dim": 4}}).records
    for name in "random", record.run_id[:8]:
        assert np.array_equal(harness.load(name, out=out).vectors, harness.load("saved.emb").vectors)
    with pytest.raises(harness.InputError, match=r"no such file; unknown run 'randm'. Did you mean random"):
        harness.load("randm", out=out)
    with pytest.raises(harness.InputError, match="no such file, and there are no runs in"):
        harness.load("random")
    assert not (tmp_path / "harness-out").exists()
    noise(5).save("random")
    assert len(harness.load("random", out=out)) == len(harness.load("random#", out=out)) == 5


def test_inspect_lists_dimensions_and_neighbours_and_saves(noise, tmp_path):
    embedding = noise([f"{letter}7" for letter in "abcdefgh"], 3)
    embedding = embedding.with_rule(TokenRule(language="de"))  # so that no lexicon is loaded
    embedding.save(path := tmp_path / "a.emb")
    listed = inspect(path, "--top", 1)
    assert [row[0] for row in listed] == ["0+", "0-", "1+", "1-", "2+", "2-"]
    assert listed[3][-1] == embedding.words[embedding.vectors[:, 1].argmin()]
    nearest = [[word, f"{cosine:.3f}"] for word, cosine in embedding.to_gensim().most_similar("a7", topn=3)]
    assert inspect(path, "--neighbours", "a7", "--top", 3) == nearest
    assert inspect(path, "--save", tmp_path / "a.csv") == []
    assert np.array_equal(harness.load(tmp_path / "a.csv").vectors, embedding.vectors)
    for words, message in [
        (["--neighbours", "a77"], "Did you mean 'a7'"),
        (["--neighbours", "a7", "--dim", 0], "only one of"),
        (["--save", path], "would destroy"),
    ]:
        with pytest.raises(harness.InputError, match=message):
            inspect(path, *words)
