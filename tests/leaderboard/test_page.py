"""The page, in headless Chromium. The tests share one browser, so they share this file."""

import base64
import csv
import gzip
import io
import json
import re
import runpy
import shutil
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import harness
from harness import descriptions, vectors
from harness.cli import output
from harness.cli.inspect import inspect
from harness.embedding import Concept, Embedding, Pole
from harness.io import escaping, sources
from harness.leaderboard import exports
from harness.leaderboard.page import render
from harness.leaderboard.ranking import rank
from harness.lexicons import concepts
from harness.results.boards import boards_of
from harness.results.records import Provenance
from harness.scores import HIGHER, LOWER, Picture
from harness.vectors import poles

record = runpy.run_path(str(Path(__file__).with_name("records.py")))["record"]

ODD = "=1+1</script><b>|[a](b) \\x{5%}_&\"', $`--\x1b"
TASKS = [
    "similarity/ws-353",
    "analogy/google",
    "interpretability/intrusion",
    "fairness/recovery",
    "analogy/dev",
]
SCORES = {
    "concept-rotation": [60, 40, 45, 50, 10],
    "biimp (k=1)": [60.4, 40.4, 44, 50, 30],
    "biimp": [62, 44, 25, 47, 20],
    ODD: [50, 45, 20, None, 40],
    "random": [20, 10, 10, 60, 5],
}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 180_000  # ms; only a failing test or a very busy machine waits
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def labelled():
    """Noise for the starter's concept words, with labels on dimension 0."""
    groups = concepts.read_file(sources.fetch(concepts.file_of("starter"))).groups
    words = list(dict.fromkeys(["the", "of", "and", "to", "in", "is", "Ice_Cream", *chain(*groups.values())]))
    values = np.random.default_rng(0).standard_normal((len(words), 6))
    taught = tuple(words[10:20])
    values[10:20, 0] += 9
    labels = {Pole(0, 1): Concept(ODD, taught), Pole(0, -1): Concept("place", ())}
    return Embedding(words, values, labels=labels)


@pytest.fixture(scope="module")
def site(tmp_path_factory, labelled):
    """A board of five ranked rows and an incomplete one, and a small toy board."""
    folder = tmp_path_factory.mktemp("site")
    poles.write_summary(labelled, "starter", folder / "poles")
    records = []
    for index, (label, values) in enumerate(SCORES.items()):
        method = label.removesuffix(" (k=1)")
        params = {"k": 0.1 if label == method else 1} if method == "biimp" else {}
        more = {"method": method, "params": params, "has_poles": True, "bytes_per_word": 12 + index}
        more["embedding"] = Provenance(digest=label, seconds=1 + index)
        records.append(record(label, dict(zip(TASKS, values, strict=True)), jitter=10, **more))
    gaps = {
        "<b>nurse": {"female_share": 90, "female_advantage": 9, "low": -3, "high": 20},
        "dj": {"female_share": 9, "female_advantage": -4},
    }
    records[0].results[0].pictures += [
        Picture(name="occupations", data=gaps),
        Picture(name="co-clusters", data={"cells": [[1, -1], [0, 2]], "words": ["<b>cat", "dog"]}),
    ]
    records.append(record("ica", {"analogy/google": 70}))
    records.append(record("glove", {"analogy/google": 5}, source="starter", source_checksum="t"))
    rankings = [rank(board) for board in boards_of(records)]
    store = SimpleNamespace(artifact=lambda run_id, name: nullcontext(folder / "poles"))
    (folder / "index.html").write_text(render(rankings, store), encoding="utf-8")
    return SimpleNamespace(path=folder / "index.html", rankings=rankings, records=records)


@pytest.fixture(scope="module")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_context()
        context.set_default_timeout(PATIENCE)
        yield context


@pytest.fixture
def visit(browser, site):
    """Opens the page at a view. Any error or request to the network fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request", lambda each: each.url.startswith(("file:", "data:", "blob:")) or trouble.append(each.url)
    )

    def visit(view="", path=site.path, width=1280):
        page.set_viewport_size({"width": width, "height": 600})  # short, so that no chart is drawn unasked
        page.goto(f"{path.as_uri()}#{view}")
        return page

    visit.trouble = trouble
    yield visit
    page.close()
    assert not trouble


def named(page, role, name):
    return page.get_by_role(role, name=name, exact=True)


def methods(page):
    return page.locator("#table th[scope=row] button").all_text_contents()


def headers(page):
    return page.locator("#table th[scope=col]").all_text_contents()


def exported(page, button, *formats):
    page.locator(button).click()
    texts = []
    for name in formats:
        named(page, "button", name).click()
        texts.append(page.get_by_label(f"The table as {name}").text_content())
    named(page, "button", "Close").click()
    return texts


def test_it_opens_with_the_answer_and_explains_its_names(visit):
    page = visit()
    assert page.locator("#verdict").text_content() == (
        "On text, concept-rotation comes first with 48.8 points, but cannot be told apart from biimp (k=1)."
    )
    assert methods(page) == [*SCORES, "ica"] and page.locator("main b").count() == 0
    assert headers(page)[2:6] == ["overall", "quality", "interpretability", "fairness"]
    expect(page.locator("#table .about").first).to_have_text(descriptions.of_method("concept-rotation"))
    named(page, "button", "quality").last.hover()
    expect(page.locator("#tip")).to_have_text(descriptions.of_family("quality"))
    assert {*headers(page), "floor", "incomplete", "±"} <= set(page.locator("#legend dt").all_text_contents())
    expect(page.locator("#toy")).to_be_hidden()

    named(page, "link", "Papers").click()
    expect(page.locator("#papers h4").first).to_have_text("Table 2: Interpretability of each method")
    expect(page.locator("#papers tr", has_text="UniImp").first).to_have_text("UniImp30057.4911.38")
    assert "is_pos" in page.locator("#papers th[scope=col]").all_text_contents()


def test_a_small_board_has_no_empty_column_or_panel(visit):
    page = visit()
    page.get_by_label("Board").select_option(label="starter (a toy)")
    expect(page.locator("#toy")).to_contain_text("toy")
    assert headers(page) == ["rank", "method", "overall", "quality", "analogy", "dim"]
    assert page.locator("#tabs a").all_text_contents() == ["Ranking", "Charts", "Papers"]
    assert page.locator("#ranking figure, .leader").count() == 0


def test_a_page_without_boards_says_what_to_run(visit, tmp_path):
    (tmp_path / "index.html").write_text(render([], None), encoding="utf-8")
    page = visit(path=tmp_path / "index.html")
    expect(page.get_by_text("harness run --method")).to_be_visible()
    assert page.locator("#tabs a").all_text_contents() == ["Papers"]


@pytest.mark.parametrize("ranked", [{"analogy/x": 50}, {}], ids=["beside a ranked score", "alone"])
def test_unranked_gaps_are_charted_against_accuracy(visit, tmp_path, ranked):
    records = [record(name, {"fairness/dev": gap} | ranked) for name, gap in [("a", 5), ("b", 9)]]
    for result in (each.results[0] for each in records):
        result.headline, result.secondary = {"tpr_gap": LOWER}, {"accuracy": HIGHER}
        result.scores = [result.scores[0].model_copy(update={"metric": name}) for name in result.shown]
    (tmp_path / "index.html").write_text(render([rank(boards_of(records)[0])], None), encoding="utf-8")
    plot = visit("tab=charts", tmp_path / "index.html").locator("#plot-by-gap")
    expect(plot).to_have_attribute("aria-label", re.compile("b: fairness/dev tpr_gap 9.0"))


def test_the_address_is_the_view(visit):
    page = visit()
    page.get_by_label("Filter").first.press_sequentially("bii")
    page.locator("#table").get_by_role("button", name="quality").click()
    named(page, "button", "biimp").click()

    def check():
        expect(page.locator("#table .details")).to_contain_text("--method biimp --seed 1")
        assert methods(page) == ["biimp", "biimp (k=1)"] and page.locator("#filter").input_value() == "bii"
        assert page.locator("#board option:checked").text_content() == "text"

    page.reload()
    check()
    page.get_by_label("Board").select_option(index=1)
    expect(page.locator("#verdict")).to_contain_text("glove")
    page.go_back()
    check()
    named(page, "link", "Read its dimensions").click()
    page.locator("#concept").fill("place")
    page.reload()
    expect(page.locator("#poles .pole-name")).to_have_text("0-")
    assert page.locator("#explored").input_value() == "biimp"
    for _ in range(5):  # the three keystrokes in the filter are one step
        page.go_back()
    expect(page.locator("#filter")).to_have_value("")
    assert len(methods(page)) == 6


def test_a_stale_address_still_shows_a_board(visit):
    page = visit("board=gone&tab=x&sort=x&show=x&open=x&pick=x&filter=%zz")
    expect(page.locator("#lost")).to_be_visible()
    expect(page.locator("#table")).to_contain_text("No row matches")


def test_a_sort_survives_a_change_of_family(visit):
    page = visit("show=fairness")
    page.locator("#table").get_by_role("button", name="m ↓").click()
    order = methods(page)
    assert order[0] == "biimp" and order[-3:] == ["random", ODD, "ica"]
    page.locator("#views").get_by_text("analogy").click()
    assert methods(page) == order and headers(page)[2:] == ["m ↓", "analogy", "m"]
    page.get_by_label("Unranked scores too").check()
    page.locator("#table").get_by_role("button", name="m unranked").click()
    assert methods(page)[:2] == [ODD, "biimp (k=1)"]


def test_chosen_rows_get_their_paired_differences(visit, site):
    page = visit()
    for label in "biimp", "concept-rotation":
        named(page, "checkbox", f"Choose {label} to compare").check()
    named(page, "link", "Compare them").click()
    expect(page.locator("#findings")).to_contain_text(
        re.compile(r"Clearly better.*interpretability \(\+20.00\)")
    )
    (text,) = exported(page, "#export-compare", "CSV")
    lines = {line["score"]: line for line in csv.DictReader(io.StringIO(text))}
    found = [
        float(lines["analogy/google m"][f"concept-rotation difference{end}"]) for end in ("", "_low", "_high")
    ]
    rotated, _, imparted = (each.results[1].scores[0].items.columns[0] for each in site.records[:3])
    margin = 1.96 * np.std(rotated - imparted) / np.sqrt(len(rotated))
    assert found == pytest.approx([-4, -4 - margin, -4 + margin], abs=0.25)
    # More stereotype is worse, though its difference is positive.
    expect(page.locator("#compare-table tr", has_text="fairness/recovery").locator(".worse")).to_contain_text(
        "+3.00"
    )
    page.locator("#baseline").select_option("concept-rotation")
    expect(page.locator("#findings")).to_contain_text(
        re.compile(r"Clearly worse.*interpretability \(-20.00\)")
    )


def test_exported_tables_are_those_of_the_files(visit, site):
    page = visit()
    as_csv, markdown, latex = exported(page, "#export-ranking", "CSV", "Markdown", "LaTeX")
    rankings = site.rankings[:1]
    lines = [csv.DictReader(io.StringIO(text)) for text in (as_csv, exports.as_csv(rankings))]
    for own, filed in zip(*lines, strict=True):
        del own["tied_ranks"]
        assert own.items() <= filed.items()

    def cells(text, separator, count):
        found = [line.removesuffix(r" \\").split(separator) for line in text.splitlines()]
        return [line[:count] for line in found if len(line) >= count]

    assert cells(markdown, " | ", 9) == cells(exports.as_markdown_page(rankings), " | ", 9)
    assert cells(latex, " & ", 8) == cells(exports.as_latex_tables(rankings), " & ", 8)
    assert len(cells(markdown, " | ", 9)) == 8 and len(cells(latex, " & ", 8)) == 7

    page.locator("#filter").fill("rand, k=0.1")
    page.locator("#export-ranking").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download leaderboard.csv").click()
    saved = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
    assert [line["method"] for line in saved] == ["biimp", "random"]


def test_the_page_escapes_as_the_files_do(visit):
    random = np.random.default_rng(0)
    marks = list("\\^~<>|{}$&#_%[]*`-=+@' \t\n\r\x1b\x9baé語")
    texts = ["".join(random.choice(marks, 5)) for _ in range(500)]
    found = visit().evaluate("all => all.map(t => [escapeCell(t), escapeMarkdown(t), escapeLatex(t)])", texts)
    assert found == [[escaping.as_cell(t), escaping.as_markdown(t), escaping.as_latex(t)] for t in texts]


def test_charts_have_error_bars_and_labels_that_do_not_collide(visit):
    page = visit("filter=k=1, concept")
    plot = page.locator("#plot-trade-off")
    plot.scroll_into_view_if_needed()
    expect(plot.locator(".errorbar .xerror")).to_have_count(2)
    low, high = plot.evaluate("plot => plot.layout.xaxis.range")
    assert high - low >= 10  # the two are 0.4 apart
    assert sorted(plot.locator(".annotation-text").all_text_contents()) == ["biimp k=1", "concept-rotation"]
    a, b = (each.bounding_box() for each in plot.locator(".annotation-text").all())
    assert any(
        a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in [("x", "width"), ("y", "height")]
    )

    page = visit("tab=charts")
    for name in "score", "fairness", "by-size", "by-time", "by-k", "occupations", "co-clusters":
        page.locator(f"#plot-{name}").scroll_into_view_if_needed()
        drawn = "image" if name == "co-clusters" else ".errorbar path"
        expect(page.locator(f"#plot-{name} {drawn}").first).to_be_attached()
    assert "<b>nurse" in page.locator("#plot-occupations").text_content()
    bars = page.locator("#plot-occupations").evaluate("(plot) => plot.data[0].error_y")
    assert (bars["arrayminus"], bars["array"]) == ([12, 0], [11, 0])
    assert "</script><b>" in page.locator("#plot-score").text_content()

    page.emulate_media(color_scheme="dark")
    page.locator("#export-fairness").click()
    files = {}
    for name in "svg", "png":
        named(page, "button", name.upper()).click()
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download fairness.{name}").click()
        files[name] = download.value.path().read_bytes()
    assert "concept-rotation" in ElementTree.fromstring(files["svg"]).itertext()
    assert b"fill: rgb(255, 255, 255)" in files["svg"] and files["png"].startswith(b"\x89PNG")


def test_the_explorer_agrees_with_inspect(visit, labelled, out, tmp_path, monkeypatch, capsys):
    """Even where WordNet is at hand, which this run does not read, and where it scored fewer words."""
    vectors.save(labelled, tmp_path / "own.emb")
    (tmp_path / "few.txt").write_text("\n".join(labelled.words[:900]))
    rated = "".join(
        f"{a},{b},{len(a)}\n" for a, b in zip(labelled.words[:20], labelled.words[20:], strict=False)
    )
    (tmp_path / "pairs.csv").write_text(rated)
    options = {"vectors": tmp_path / "own.emb", "vocabulary": str(tmp_path / "few.txt"), "out": out}
    (run,) = harness.run("pretrained", f"similarity:{tmp_path / 'pairs.csv'}", **options).records
    monkeypatch.setattr(poles, "concepts_at_hand", lambda suite: "wordnet")
    inspect(run.run_id, out=str(out), dim=0)
    assert "\\x1b" in capsys.readouterr().out  # spelled out, so that the terminal does not obey it
    printed = []
    monkeypatch.setattr(output, "table", lambda headers, rows, **_: printed.append(rows))

    page = visit("tab=explorer", out / "leaderboard/index.html")
    read = """cards => cards.map(card => [
        card.querySelector(".pole-name").textContent,
        card.querySelector(".label").textContent + (card.querySelector(".badge") ? " (inferred)" : ""),
        [...card.querySelectorAll(".word")].map(word => word.textContent).join(", "),
        card.querySelector("h3 .note")?.textContent.split(" ")[1] ?? ""])"""
    questions = [("word", "ice cream"), ("dim", 0), ("concept", "Place"), ("dim", 5), ("concept", "ability")]
    for name, subject in questions:  # each replaces the one before
        page.locator(f"#{name}").fill(str(subject))
        expect(page.locator("#inspect-command")).to_contain_text(re.compile(f"--{name} '?{subject}"))
        inspect(run.run_id, out=str(out), **{name: subject})
        assert page.locator(".pole").evaluate_all(read) == printed[-1][:4] != []
    assert "*" in printed[1][0][2] and page.locator("main b").count() == 0


def test_the_explorer_searches_labels_and_says_what_it_lacks(visit):
    page = visit("tab=explorer")
    expect(page.locator("#label-list li")).to_have_count(12)
    page.get_by_label("Search the labels").fill("</script>")
    expect(page.locator("#label-list .label")).to_have_text([ODD])
    page.locator("#label-list a").click()
    expect(page.locator("#reading")).to_be_focused()
    for name, subject, answer in [
        ("word", "it's unknown", "is not among"),
        ("dim", "6", "The dimensions are 0 to 5."),
        ("concept", "abili", "Try: ability"),
    ]:
        page.locator(f"#{name}").fill(subject)
        expect(page.locator("#reading")).to_contain_text(answer)


def test_the_explorer_reads_what_earlier_releases_stored(visit, site):
    summary = json.loads(gzip.decompress(site.path.with_name("poles").read_bytes()))
    del summary["concepts"], summary["lexicon"]
    page = visit()
    packed = base64.b64encode(gzip.compress(json.dumps(summary).encode())).decode()
    page.evaluate("packed => { board().rows[0].poles.packed = packed }", packed)
    named(page, "link", "Explorer").click()
    page.locator("#concept").fill("place")
    expect(page.locator("#poles .pole-name")).to_have_text("0-")


def test_the_keyboard_reaches_the_table(visit):
    page = visit()

    def tab_to(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator("#table :focus").all_text_contents() == [text]:
                return
        pytest.fail(f"Tab does not reach {text}")

    tab_to("interpretability")
    expect(page.locator("#tip")).to_have_text(descriptions.of_family("interpretability"))
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")  # the focus has outlived the redrawing
    assert methods(page)[0] == "random"
    tab_to("random")
    page.keyboard.press("Enter")
    tab_to("similarity")
    page.keyboard.press("Enter")
    expect(page.locator(".details").get_by_text("similarity/ws-353 m")).to_be_visible()


def test_a_phone_reaches_everything(visit):
    page = visit("open=biimp", width=390)
    page.locator(".details details").evaluate_all("all => all.forEach(each => { each.open = true })")
    for scrolled in 0, 9999:
        page.locator("#ranking .scroll").evaluate("(box, left) => { box.scrollLeft = left }", scrolled)
        edges = page.locator(".details :is(dt, dd, code, button)").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
        )
        assert len(edges) > 40 and min(edges) > 0 and max(edges) <= 390
    for tab in "Compare", "Explorer", "Charts", "Papers", "Ranking":
        named(page, "link", tab).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, tab


def test_it_works_in_a_frame_like_mlflows(visit, site, tmp_path):
    """MLflow shows the page from a blob, in a frame that may only run scripts."""
    (tmp_path / "host.html").write_text("<iframe sandbox=allow-scripts width=1200 height=580></iframe>")
    page = visit(path=tmp_path / "host.html")
    refusal = "<script>history.pushState = history.replaceState = () => { throw Error() }</script>"
    show = """html => {
        document.querySelector("iframe").src = URL.createObjectURL(new Blob([html], {type: "text/html"}))
    }"""
    page.evaluate(show, site.path.read_text(encoding="utf-8") + refusal)
    frame = page.frame_locator("iframe")
    named(frame, "button", "biimp").click()
    command = frame.locator(".command code").text_content()
    named(frame, "button", "Copy").click()
    expect(named(frame, "button", "Copied")).to_be_visible()
    named(frame, "link", "Read its dimensions").click()
    frame.locator("#labels").press("Control+V")
    expect(frame.locator("#labels")).to_have_value(command)
    frame.locator("a.word").first.click()
    expect(frame.locator(".pole")).to_have_count(4)
    named(frame, "link", "Compare").click()
    named(frame, "button", "Export figure").click()
    named(frame, "button", "PNG").click()
    expect(frame.locator("#export img")).to_have_attribute("src", re.compile("^data:image/png"))
    visit.trouble[:] = [each for each in visit.trouble if "Clipboard API has been blocked" not in str(each)]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_an_accessibility_checker_finds_nothing(visit, scheme, width):
    page = visit("open=biimp&pick=biimp&pick=random", width=width)
    page.emulate_media(color_scheme=scheme)
    page.evaluate(Axe().axe_script)
    check = """async () => {
        const {violations} = await axe.run({resultTypes: ["violations"]})
        return violations.map(each => [each.id, each.nodes[0].html])
    }"""
    assert page.evaluate(check) == []
    for tab, last in ("Compare", ".plot svg"), ("Explorer", ".pole"), ("Charts", ".plot svg"):
        named(page, "link", tab).click()
        expect(page.locator(f"#{tab.lower()} {last}").first).to_be_attached()
        assert page.evaluate(check) == [], tab
    named(page, "link", "Papers").click()
    page.evaluate(
        "document.querySelectorAll('#papers .panel ~ .panel').forEach(each => each.remove())"
    )  # for speed
    assert page.evaluate(check) == []
    named(page, "button", "Export table").first.click()
    assert page.evaluate(check) == []
