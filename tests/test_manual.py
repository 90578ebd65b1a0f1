import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from gensim.models import Word2Vec as GensimWord2Vec

from harness.methods import Word2Vec

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
PAGE = (ROOT / "docs/gensim.md").read_text(encoding="utf-8")


def test_the_examples_for_gensims_users_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(block, names)
    keyed = names["keyed"]
    assert dict(names["neighbours"][1]).keys() == dict(keyed.most_similar("fire")).keys()
    mean = keyed.get_mean_vector(["police", "said"], pre_normalize=False)
    assert np.allclose(names["means"][0], mean, atol=1e-6)
    assert names["accuracy"] > 1 - np.mean(names["about_israel"][200:])


def test_the_table_of_defaults_is_true():
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \| (\S+) \| (\S+) \|$", PAGE, re.MULTILINE)
    theirs = inspect.signature(GensimWord2Vec).parameters
    assert rows
    for their_name, our_name, their_default, our_default in rows:
        assert str(theirs[their_name].default) == their_default
        assert str(Word2Vec.model_fields[our_name].default) == our_default


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_page_starts_with_an_example(page):
    assert re.match(r"# .*\n\n```", page.read_text(encoding="utf-8"))
