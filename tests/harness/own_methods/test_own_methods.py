import json
import os
import pickle
import shlex

import numpy as np
import pytest

import harness
from harness import HarnessError, InputError
from harness.cli.app import app
from harness.method import Transform
from harness.pipeline import chains, cluster
from harness.pipeline.config import NAMED
from harness.pipeline.plan import make_plan

CUT = """\
from harness.method import Transform
from widths import WIDTH

class Cut(Transform):
    scale: float = 1.0

    def apply(self, embedding, context):
        return embedding.with_vectors(self.scale * embedding.vectors[:, :WIDTH])
"""
WS = "similarity/starter-ws"
TINY = {"corpus": [["a", "b"]], "min_count": 1, "dim": 8}


@pytest.fixture
def cut(write, tmp_path, monkeypatch):
    """Writes the method and its neighbour, always with one time, and returns its reference."""
    monkeypatch.chdir(tmp_path)

    def cut(source=CUT, width=3):
        for name, text in ("Mine.py", source), ("widths.py", f"WIDTH = {width}"):
            os.utime(write(f"C++, too/{name}", text), (0, 0))
        return "C++, too/Mine.py:Cut"

    return cut


def train(step, **settings):
    return harness.train(method=["random", step], **TINY, **settings)


def in_a_function(width):
    def first_columns(vectors):
        return np.ascontiguousarray(vectors[:, :width])

    class FirstColumns(Transform):
        def apply(self, embedding, context):
            return embedding.with_vectors(first_columns(embedding.vectors))

    return FirstColumns


def test_an_edit_of_the_file_or_its_neighbour_is_seen_in_the_same_process(cut):
    first = train(cut())
    assert first.dim == 3 and train(cut(width=5)).dim == 5
    assert np.array_equal(train(cut(CUT.replace("1.0", "2.0"))).vectors, 2 * first.vectors)
    assert np.array_equal(train(cut(), scale=4).vectors, 4 * first.vectors)
    assert sorted(os.listdir("C++, too")) == ["Mine.py", "widths.py"]


def test_an_imported_class_follows_its_file(cut, monkeypatch):
    cut()
    monkeypatch.syspath_prepend("C++, too")
    from Mine import Cut

    cut(width=6)
    assert train(Cut).dim == 6


def test_separators_in_a_path_belong_to_it(cut):
    assert chains.parse([f"glove + {cut()}+ica,{cut()}, ppa", ["glove+ica", Transform]]) == [
        ["glove", cut(), "ica"],
        [cut()],
        ["ppa"],
        ["glove", "ica", Transform],
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= 1.0", "= = 1", r"Mine\.py, line 5: SyntaxError"),
        ("from widths", "from nowhere", r"Mine\.py, line 2: ModuleNotFoundError"),
        ("self.scale", "self.scal", r"Mine\.py, line 8: AttributeError.*\n +return embedding"),
        ("[:, :WIDTH]", "[:1]", r"Mine\.py, line 8: ValueError: 2 words need as many rows"),
        ("return ", "", r"Mine\.py, line 7: apply returned NoneType"),
        ("def apply", "def aply", r"Mine\.py, line 4: Cut lacks apply"),
        ("embedding, context", "embedding", r"line 4: Cut lacks apply\(self, embedding, context\)"),
        ("scale: float = 1.0", "def __init__(self, scale=1): pass", "line 4: Cut needs no __init__"),
        ("scale: float", "scale: 'Real'", "line 4: Cut has a field whose type Real is not defined"),
        (" = 1.0", "", "cut: scale is required"),
        ("scale: float", "scale", r"Mine\.py, line 4: PydanticUserError"),
        ("scale: float = 1.0", "name = 'ica'", "line 4: Cut has the name of the method ica"),
        ("scale: float = 1.0", "files = lambda self: 1 / 0", "line 5: ZeroDivisionError"),
        ("class Cut", "class Cuts", "unknown class 'Cut'. Did you mean Cuts"),
        ("(Transform)", "", "Cut is not a subclass"),
    ],
)
def test_a_mistake_is_reported_at_its_own_line(cut, old, new, message):
    with pytest.raises(HarnessError, match=message):
        train(cut(CUT.replace(old, new)))


def test_commands_repeat_a_file_and_a_class_and_an_edit_retires_a_row(cut, quick, boards, tmp_path):
    quick["set"] = {"dim": 8}
    report = harness.run([f"random+{cut()}", ["random", in_a_function(4)]], WS, **quick)
    assert [(each.method, each.dim) for each in report.records] == [
        ("random+cut", 3),
        ("random+first-columns", 4),
    ]
    os.chdir(tmp_path.parent)
    for row in boards()[0]["rows"]:
        words = shlex.split(row["command"])
        options = {"config": "starter", "corpus": quick["corpus"], "set": quick["set"], "threads": 1}
        (job,) = make_plan(words[words.index("--method") + 1], "none", options).jobs
        assert (job.method, job.key()) in [(each.method, each.embedding_key) for each in report.records]
        app([*words[1:], "--out", str(quick["out"])], standalone_mode=False)

    cut(f"open({str(tmp_path / 'ran')!r}, 'w')\n{CUT}")
    harness.rescore(quick["out"])
    assert {row["method"]: row["unranked"] for row in boards()[0]["rows"]} == {
        "random+cut": "made by earlier code",
        "random+first-columns": "",
    }
    assert not (tmp_path / "ran").exists()


def test_a_class_is_known_by_all_that_it_reads(lee, capsys):
    def key(kind):
        return make_plan(kind, "none", {"corpus": lee}).jobs[0].key()

    assert key(in_a_function(3)) == key(in_a_function(3)) != key(in_a_function(4))
    unwritable = in_a_function(np.int64(3))
    assert key(unwritable) != key(unwritable)
    assert "it uses the variable width, of type int64" in capsys.readouterr().err


def test_a_config_or_a_baseline_runs_no_file_unless_allowed(cut, write, tmp_path, monkeypatch):
    cut(f"open({str(tmp_path / 'ran')!r}, 'w')\n{CUT}")
    config = write("C++, too/theirs.toml", "methods = ['Mine.py:Cut']")
    recorded = json.loads((NAMED / "ci-baseline.json").read_text())
    baseline = write("theirs.json", json.dumps(recorded | {"method": ["C++, too/Mine.py:Cut"]}))
    make_plan("word2vec", "none", {"config": config})
    with pytest.raises(InputError, match="HARNESS_ALLOW_CODE"):
        make_plan(None, "none", {"config": config})
    with pytest.raises(InputError, match="HARNESS_ALLOW_CODE"):
        harness.check(baseline)
    assert not (tmp_path / "ran").exists()
    monkeypatch.setenv("HARNESS_ALLOW_CODE", "1")
    assert make_plan(None, "none", {"config": config}).jobs[0].method == "cut"


def test_a_worker_gets_the_same_code_or_refuses(cut, lee, noise):
    jobs = make_plan([cut(), in_a_function(4)], "none", {"corpus": lee}).jobs
    payload = cluster._pickled(jobs)
    arrived = pickle.loads(payload)
    assert [job.key() for job in arrived] == [job.key() for job in jobs]
    assert [job.steps[1].apply(noise(), None).dim for job in arrived] == [3, 4]
    cut(width=2)
    with pytest.raises(InputError, match="changed during the run"):
        pickle.loads(payload)
