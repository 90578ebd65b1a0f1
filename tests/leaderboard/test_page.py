"""The page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import harness

HOSTILE = "</script><b>=1+1\x1b[31m[bold]"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory, empty_store):
    folder = tmp_path_factory.mktemp("site")
    out = shutil.copytree(empty_store, folder / "out")
    (concepts := folder / "<b>.tsv").write_text(
        f"{HOSTILE}\tpolice army\nplace\talabama algeria\n{HOSTILE} <-> place\n"
    )
    rows = (f"{['police said', 'the bank'][n % 2]},<b>job{n % 2},{'mf'[n // 2 % 2]}\n" for n in range(40))
    (bios := folder / "bios.csv").write_text("text,occupation,gender\n" + "".join(rows))
    options = {"config": "starter", "out": out}
    tasks, small = (
        ["similarity", "interpretability", "categorization", f"fairness:{bios}"],
        {"dim": 8, "epochs": 2},
    )
    harness.run("word2vec,random,biimp", tasks, set=small, **options)
    harness.run("biimp", tasks, set=small | {"k": 1}, **options)
    (own,) = harness.run("biimp", tasks, set=small | {"concepts": concepts, "k": 9}, **options).records
    return out, own


@pytest.fixture
def page(site):
    if not (
        chromium := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        page, trouble = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page(), []
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "data:", "blob:")) or trouble.append(request.url)
            ),
        )
        page.goto((site[0] / "leaderboard/index.html").as_uri())
        yield page
        assert not trouble


def column(page, name):
    index = page.locator("#table thead th").all_inner_texts().index(name)
    return page.locator(f"#table > tbody > tr > :nth-child({index + 1})").all_inner_texts()


def test_the_table_sorts_filters_and_opens_from_the_keyboard(page):
    page.get_by_role("button", name="similarity").focus()
    for descending in True, False:
        page.keyboard.press("Enter")
        numbers = [float(text) for text in column(page, "similarity")]
        assert len(set(numbers)) > 2 and numbers == sorted(numbers, reverse=descending)
    page.get_by_label("Filter").focus()
    page.keyboard.type("rand")
    assert column(page, "method") == ["random (dim=8)"]
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert column(page, "starter-ws concordance")
    page.get_by_role("button", name="random").press("Enter")
    expect(page.locator("tr.more code")).to_contain_text("harness run --config starter --method random")
    page.locator("tr.more summary").first.press("Enter")
    expect(page.get_by_text("similarity/starter-ws spearman")).to_be_visible()


def test_every_picture_is_drawn_and_the_page_fits_a_phone(page):
    for name in "trade-off", "by-k", "by-size", "by-gap", "occupations", "co-clusters":
        assert page.locator(f"#{name} .point, #{name} image").count() > 0
    assert "<b>job0" in page.locator("#occupations").text_content()
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_explorer_reads_poles_and_words_and_keeps_labels_as_text(page):
    explored = page.get_by_label("Method", exact=False).first
    explored.select_option(label=next(text for text in column(page, "method") if "<b>" in text))
    expect(page.locator("#poles h3").first).to_contain_text(HOSTILE)
    expect(page.locator("#poles .taught").first).to_contain_text("*")
    assert page.locator("main b").count() == 0
    page.locator("#dimension").fill("5")
    expect(page.locator("#poles h3").first).to_contain_text("inferred")
    page.locator("#word").fill("Police")
    expect(page.locator("#word-poles .card")).to_have_count(4)
    page.locator("#word").fill("</script>")
    expect(page.locator("#word-poles")).to_contain_text("harness inspect")


def test_inspect_shows_the_same_in_the_terminal(site, cli):
    out, own = site
    by_concept = cli("inspect", own.run_id, "--concept", "place", "--out", out).stdout
    assert "0-" in by_concept and "*" in by_concept
    by_word = cli("inspect", own.run_id[:8], "--word", "police", "--top", 16, "--out", out).stdout
    assert "</script><b>=1+1\\x1b[31m[bold]" in by_word and "(inferred)" in by_word


def test_the_board_says_which_rows_are_centred(quick):
    harness.run("word2vec,random", "similarity/starter-ws", **quick)
    page = (quick["out"] / "leaderboard/leaderboard.md").read_text()
    (line,) = (line for line in page.splitlines() if "mean vector" in line)
    assert line.startswith("word2vec") and "random" not in line
