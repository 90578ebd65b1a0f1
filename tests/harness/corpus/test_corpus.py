import bz2
import gzip
import json
import lzma
from collections import Counter

import numpy as np
import pytest
import regex

from harness import InputError
from harness.corpus import Corpus, formats, text

PROSE = "The cat sat.\n\nThe CAFÉ, the café and the cafe\u0301: Ёж हिन्दी 42\n"
TOKENS = ["the", "cat", "sat", "\n", "the", "café", "the", "café", "and", "the", "café", "ёж", "हिन्दी", "42"]


def tokens(*names):
    corpus = Corpus.find([str(name) for name in names])
    spelled = np.array([*corpus.words(), "\n"], object)[corpus.ids(0, len(corpus))]
    return regex.findall(r"\n|[^\s]+", regex.sub(r"(\n )+", "\n ", " ".join(spelled) + " ").strip())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", PROSE.encode()),
        ("a.gz", gzip.compress(PROSE.encode())),
        ("a.bz2", bz2.compress(PROSE.encode())),
        ("a.xz", lzma.compress(PROSE.encode())),
        ("misnamed.txt", gzip.compress(PROSE.encode(), 1)),
        ("windows.txt", PROSE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("notepad.txt", PROSE.encode("utf-16")),
        ("wiki_00", f'<doc id="1" url="x" title="A > B">\n{PROSE}</doc>\n'.encode()),
        ("wiki_01", json.dumps({"id": "1", "title": "x", "text": PROSE}).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_gives_the_same_tokens(write, name, content):
    assert tokens(write(name, content)) == TOKENS


def test_folders_and_globs_read_each_file_once_and_keep_files_apart(write, tmp_path):
    write("text/a.txt", "one two"), write("text/deep/b.txt", "three"), write("text/.hidden", "no")
    assert tokens(tmp_path / "text") == ["one", "two", "\n", "three"]
    assert tokens(tmp_path / "text/**/*.txt", tmp_path / "text/a.txt") == ["one", "two", "\n", "three"]


def test_one_long_line_loses_no_token(write):
    words = [f"wörd{number}" for number in np.random.default_rng(0).zipf(1.3, 3 * formats.PIECE // 6)]
    corpus = Corpus.find([str(write("line.txt", " ".join(words)))])
    assert dict(zip(corpus.words(), corpus.counts(), strict=True)) == Counter(words)
    assert (np.diff(corpus.counts()) <= 0).all()


def test_a_wikipedia_dump_gives_prose_without_markup():
    words = Corpus.find(
        [text.NAMED["starter"][0].replace("gensim:", f"{text.sources.fetch('gensim:')}/")]
    ).words()
    assert words[0] == "the" and "anarchism" in words[:1000]
    assert not {"mediawiki", "sha1", "wikitext"} & set(words)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" ... \n", "the corpus is empty"),
        (b"", "the corpus is empty"),
        (b"each word once", "min_count=5"),
        (lzma.compress(b"many words " * 1000)[:-20], "cut short"),
        (b"fine\n" * 300_000 + b"\xff\n", "line 300001"),
        (b"x" * (2 << 20), "limit"),
    ],
    ids=["no words", "no bytes", "all rare", "truncated", "undecodable", "endless word"],
)
def test_bad_corpora_name_the_file_and_the_cause(write, content, message):
    with pytest.raises(InputError, match=f"bad.txt.*{message}"):
        Corpus.find([str(write("bad.txt", content))]).words(5)


def test_wikiextractors_output_on_one_line_loses_only_its_tags(write):
    text = '<doc id="1" title="A > B">one two</doc><doc id="2" title="C">three > four</doc>'
    assert sorted(Corpus.find([str(write("wiki", text))]).words(1)) == ["four", "one", "three", "two"]
