import csv
import io
import json
import runpy
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from harness.leaderboard import exports
from harness.leaderboard.ranking import rank
from harness.results.boards import boards_of

record = runpy.run_path(str(Path(__file__).with_name("records.py")))["record"]


def rankings(*records):
    return [rank(board) for board in boards_of(records)]


def test_names_stay_text_in_every_file():
    names = ["=1+1", "</script><b>|[a](b)", r"\input{x} 5% & $_#^~ --set"]
    boards = rankings(*(record(name, {"analogy/x": 50 - index}) for index, name in enumerate(names)))
    assert r"| &lt;/script&gt;&lt;b&gt;\|\[a\](b) |" in exports.as_markdown_page(boards)
    assert [row["method"] for row in csv.DictReader(io.StringIO(exports.as_csv(boards)))] == [
        "'=1+1",
        *names[1:],
    ]
    escaped = r"\textbackslash{}input\{x\} 5\% \& \$\_\#\textasciicircum{}\textasciitilde{} -{}-set"
    assert f"3 & {escaped} & 48.0" in exports.as_latex_tables(boards)


@settings(max_examples=12)
@given(st.integers(100, 899), st.sampled_from([0.05, 0.04996, 0.05004]))
def test_all_files_round_alike_even_halfway(tenths, rest):
    boards = rankings(record("a", {"analogy/x": tenths / 10 + rest}))
    (row,) = json.loads(exports.as_json(boards))["boards"][0]["rows"]
    value, low, high = (f"{each:.1f}" for each in row["families"]["overall"].values())
    (line,) = csv.DictReader(io.StringIO(exports.as_csv(boards)))
    assert (line["overall"], line["overall_low"], line["overall_high"]) == (value, low, high)
    assert f"| a | {value} ±" in exports.as_markdown_page(boards)
    assert rf"a & {value}\,{{\scriptsize $\pm$" in exports.as_latex_tables(boards)


def test_only_the_starter_is_called_a_toy():
    for source, is_toy in ("starter", True), ("text", False):
        boards = rankings(record("a", {"analogy/x": 50}, source=source))
        assert ("toy" in exports.as_markdown_page(boards)) is is_toy
        assert ("toy" in exports.as_latex_tables(boards)) is is_toy


def test_markdown_has_no_empty_column():
    page = exports.as_markdown_page(rankings(record("a", {"analogy/x": 50})))
    header, _, line = (line.split(" | ") for line in page.splitlines() if line.startswith("|"))
    assert "quality" in header and not {"", "-"} & set(line)
