"""What is asked for is used, or refused."""

import pytest
from typer.testing import CliRunner

from harness import InputError
from harness.cli.app import app
from harness.pipeline.plan import make_plan


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tasks_of(task, **options):
    return [ready.task for ready in make_plan("random", task, options).selection.ready]


def test_a_config_without_text_of_its_own_is_standard_once_it_is_given_some(write, lee):
    write("base.toml", "seeds = [1]")
    config = write("rows.toml", "extends = 'base.toml'\nmethods = ['word2vec']")
    assert make_plan(None, "none", {"config": config}).jobs[0].params["dim"] == 64
    plan = make_plan(None, "none", {"config": config, "corpus": lee})
    assert plan.config.suite == "standard" and plan.jobs[0].params["dim"] == 300


def test_a_folder_with_a_built_in_name_is_the_users_only_when_named(write):
    own = write("starter/a.txt", "some words")
    assert list(make_plan("random", "none", {"corpus": "starter"}).jobs[0].source.files) == [own]
    assert own not in make_plan("random", "none", {}).jobs[0].source.files


def test_tasks_take_globs_and_commas_in_paths(pairs):
    pairs("sets/a.csv"), pairs("sets/b, c.csv", variant=1)
    assert [task.name for task in tasks_of("similarity:sets/*.csv")] == [
        "similarity:sets/a.csv",
        "similarity:sets/b, c.csv",
    ]
    assert [task.family for task in tasks_of("similarity:sets/b, c.csv,analogy")] == ["similarity", "analogy"]
    assert {task.name for task in tasks_of("sim*/*-ws")} == {"similarity/starter-ws"}


def test_a_familys_option_does_not_replace_the_file_that_a_task_was_named_with(write):
    mine = write("mine.tsv", "force\tpolice army\n")
    config = write("c.toml", "set.interpretability.concepts = 'starter'")
    assert mine in tasks_of("interpretability:mine.tsv", config=config)[0].inputs()
    with pytest.raises(InputError, match="no task of this run takes"):
        tasks_of("interpretability:mine.tsv", set={"interpretability.concepts": "starter"})


@pytest.mark.parametrize(
    "text",
    ["[grid]\nanalogy.rule = ['3cosmul']", "methods = [{ method = 'random', set.analogy.rule = '3cosmul' }]"],
)
def test_an_option_of_tasks_cannot_differ_by_row(write, text):
    with pytest.raises(InputError, match=r"Put it in \[set\]"):
        make_plan("all", "analogy", {"config": write("c.toml", text)})


def test_paths_in_a_config_are_read_from_beside_it(write, pairs, lee):
    concepts = write("project/mine.tsv", "force\tpolice army\n")
    write("mine.tsv", "other\tyear week\n")
    write("project/text.txt", lee.read_bytes())
    pairs("project/pairs.csv")
    text = "corpus = 'text.txt'\ntasks = ['similarity:pairs.csv']\n"
    text += "methods = ['biimp']\nset.concepts = 'mine.tsv'"
    plan = make_plan(None, "all", {"config": write("project/c.toml", text)})
    assert plan.jobs[0].params["concepts"] == str(concepts) and len(plan.selection.ready) == 1


def test_repeated_options_add_up(out, lee, boards):
    words = "run --method random --method normalize --task similarity --task analogy"
    words += " --seed 1 --seed 2 --set dim=8"
    done = CliRunner().invoke(app, [*words.split(), "--set", "epochs=1", "--out", str(out)])
    assert done.exit_code == 0 and done.stdout.count("1,2") == 2  # a column a row, not a seed
    (board,) = boards()
    assert (
        board["families"] == ["similarity", "analogy"]
        and [row["seeds"] for row in board["rows"]] == [[1, 2]] * 2
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vectors", "a.bin", "--vectors", "b.bin"], "--vectors takes one value"),
        (["--corpus", ""], "--corpus is empty"),
        (["--out", ""], "--out is empty"),
        (["--set", "dim=8", "--set", "dim=9"], "given twice"),
    ],
)
def test_an_option_that_would_be_dropped_is_refused(words, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["run", *words], catch_exceptions=False)
