import bz2
import csv
import gzip
import io
import json
import re
import tracemalloc
import zipfile

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pyarrow import parquet

from harness import InputError
from harness.corpus import Corpus
from harness.corpus.formats import PIECE, Document, read_prose
from harness.corpus.reading import Findings, Reading
from harness.io.files import open_bytes
from harness.tokens.rule import TokenRule

TEXTS = [
    'The café opened, and "fresh" bread sold.',
    "It closed at noon;\nnobody came back.",
    "So it goes on.",
]
LINES = ["The café opened and fresh bread sold", "It closed at noon", "nobody came back", "So it goes on"]
ROWS = [["pos", TEXTS[0]], ["neg", TEXTS[1]], ["pos", TEXTS[2]]]
TABLE = [["label", "text"], *ROWS]
RECORDS = [{"label": label, "stars": 3, "text": text} for label, text in ROWS]
PARAGRAPHS = "".join(f"<p>{line}</p>" for line in LINES)


def delimited(rows, separator=",", **options):
    csv.writer(out := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_parquet(records):
    parquet.write_table(pyarrow.Table.from_pylist(records), out := io.BytesIO())
    return out.getvalue()


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tei(body, doctype=""):
    header = "<teiHeader><title>Header</title></teiHeader>"
    text = f"<text><front><p>Front</p></front><body>{body}</body></text>"
    return f'<?xml version="1.0"?>{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>'


def pieces(name, content, verbatim=False, **reading):
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    return read_prose(Document(name, file, Reading(**reading), Findings(), verbatim))


def lines(name, content, **options):
    """The words of each line, so that these tests do not depend on the token rule."""
    prose = "".join(pieces(name, content, **options))
    return [" ".join(words) for line in prose.split("\n") if (words := re.findall(r"\w+", line))]


FORMS = {
    "plain.csv": delimited(TABLE),
    "BOM.CSV": delimited(TABLE).encode("utf-8-sig"),
    "excel.csv": ("sep=;\r\n" + delimited(TABLE, ";")).encode("cp1252"),
    "semicolons.csv": delimited(TABLE, ";"),
    "old mac.csv": delimited(TABLE, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "pipes.csv": delimited(TABLE, "|"),
    "unicode text.txt": delimited(TABLE, "\t").encode("utf-16"),
    "no extension": delimited(TABLE),
    "title.csv": delimited([["Our reviews, all of them", ""], ["", ""], *TABLE, ["", ""]]),
    "bare title.csv": "Reviews\n\n" + delimited(TABLE),
    "comment.csv": '# exported, "today\n' + delimited(TABLE),
    "no header.csv": delimited(ROWS),
    "no header.tsv": delimited([row[::-1] for row in ROWS], "\t"),
    "own header.csv": delimited([["Urteil", "Meinung"], *ROWS], ";"),
    "survey.csv": delimited([["Stars", "What did you like about it?"], *([4, text] for text in TEXTS)]),
    "pandas.csv": delimited([["", *TABLE[0]], *([index, *row] for index, row in enumerate(ROWS))]),
    "nul.csv": delimited(TABLE).replace("on.", "on.\0"),
    "gaps.csv": delimited([*TABLE[:2], ["neg", ""], ["neg"], *TABLE[2:]]),
    "joined.csv": delimited([*TABLE[:2], TABLE[0], *TABLE[2:]]),
    "titled.csv": delimited([["Title", "Body"], *(["Not so bad", text] for text in TEXTS)]),
    "one column.csv": delimited([["text"], *([text] for text in TEXTS)]),
    "bare quotes.tsv": 'id\ttext\n1\t"'
    + "\n2\t".join(LINES[:2])
    + f'\n3\t"nobody" came back\n4\t"{LINES[3]}',
    "sheet.xlsx": workbook([["Reviews"], [], *TABLE, ["neg", None], ["neg", "#N/A"]]),
    "sheets.xlsx": workbook([["Read the next two sheets"]], TABLE[:2], [TABLE[0], *TABLE[2:]]),
    "lines.jsonl": json_lines([{"text": None}, *RECORDS, {"label": "neg"}, {"text": float("nan")}]),
    "windows.JSONL": json_lines(RECORDS).replace("\n", "\r\n\r\n").encode("utf-16"),
    "nested.jsonl": json_lines({"user": {"name": "Ann"}, "review": {"body": text}} for text in TEXTS),
    "sections.jsonl": json_lines([{"section_titles": ["A long title"], "section_texts": TEXTS}]),
    "tokens.jsonl": json_lines(line.split() for line in LINES),
    "strings.jsonl": json_lines(TEXTS),
    "array.json": json.dumps([*RECORDS, {"text": float("nan")}]),
    "pretty.txt": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "wrapped.json": json.dumps({"version": "1", "data": RECORDS}),
    "by id.json": json.dumps({f"r{index}": record for index, record in enumerate(RECORDS)}),
    "by column.json": json.dumps({"label": {"0": "pos"}, "text": dict(enumerate(TEXTS))}),
    "split.json": json.dumps({"columns": TABLE[0], "data": ROWS}),
    "strings.json": json.dumps(TEXTS),
    "plain.parquet": as_parquet([*RECORDS, {"text": None}]),
    "nested.parquet": as_parquet([{"image": b"\xff", "review": {"id": "a", "paragraphs": TEXTS}}]),
    "novel.xml": tei(PARAGRAPHS),
    "wide.xml": tei(PARAGRAPHS).replace("?>", ' encoding="UTF-16"?>').encode("utf-16"),
    "latin.xml": tei(PARAGRAPHS).replace("?>", ' encoding="ISO-8859-15"?>').encode("latin-1"),
    "records.xml": "<all>"
    + "".join(f'<r id="a"><label>pos</label><text>{x}</text></r>' for x in LINES)
    + "</all>",
    "rows.xml": "<posts>" + "".join(f'<row Id="1" Body="&lt;p&gt;{x}"/>' for x in LINES) + "</posts>",
    "page.HTM": PARAGRAPHS + "<script>x</script>",
    "page": f"<!DOCTYPE html><title>No</title><style>p {{}}</style><nav>Home</nav>{PARAGRAPHS}",
    "mac.html": f'<html><meta charset="macintosh">{PARAGRAPHS}'.encode("mac-roman"),
    "scraped.html": f'<html><meta charset="iso-8859-1">{PARAGRAPHS}',
    "dated.csv": delimited([["Mon Apr 06 22:19:45 PDT 2009", *row] for row in ROWS]),
    "strings.txt": json.dumps(TEXTS),
    "records.txt": "<all>" + "".join(f"<r><label>pos</label><text>{x}</text></r>" for x in LINES) + "</all>",
    "headless": f'<head><title>No</title><link href="a.css"></head><body>{PARAGRAPHS}',
    "open nav.html": f"<header><nav><div>Home</div>About</header>{PARAGRAPHS}",
    "saved page.zip": zipped(
        {"a.html": PARAGRAPHS, "a_files/b.js": "var x", "a_files/c.js.download": "var y"}
    ),
    "compact.json": json.dumps([*RECORDS, {"text": float("nan")}], separators=(",", ":")),
    "r.csv": delimited([*TABLE, ["neg", "NA"], ["neg", "NULL"], ["neg", "#N/A"]]),
    "letters.zip": zipped({"b/2.txt": TEXTS[2], "b/1.txt": TEXTS[1], "a.txt": TEXTS[0], "c.JPG": b"\0"}),
    "mac.zip": zipped(
        {"a/": "", "a/r.csv": delimited(TABLE), "__MACOSX/a/._r.csv": b"\0", "a/.DS_Store": b"\0"}
    ),
    "packed.zip": zipped({"r.csv.gz": gzip.compress(delimited(TABLE).encode())}),
    "nested.zip": zipped(
        {"a.parquet": as_parquet(RECORDS[:1]), "b.zip": zipped({"b.xlsx": workbook(ROWS[1:])})}
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_prose_alone(name):
    assert lines(name, FORMS[name]) == LINES


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    "prose",
    [
        "When he came home, she left the house\nAfter the rain, the sun came out\n",
        'Yes, he said, I will go\n"No," she said to him\nWell, then we stay\nAnd so they did\n',
        "The text, as it stands, is long\nA review, they said, was due\n",
        "[1] A note on the text\n{braces} and <angles> stay\n",
    ],
)
def test_prose_is_not_taken_for_a_table(name, prose):
    assert " ".join(lines(name, prose)).split() == re.findall(r"\w+", prose)


@given(st.lists(st.text(" ,;|\"\n'aé", max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_come_back_from_a_table(texts, separator):
    table = delimited([["id", "text"], *enumerate(texts)], separator)
    assert "".join(pieces("a.csv", table, column="text")).split() == " ".join(texts).split()


TWO = [["question", "answer"], ["Is it any good?", "Yes it really is"]]
TWO_RECORDS = [dict(zip(*TWO, strict=True))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited(TWO)),
        ("a.xlsx", workbook(TWO)),
        ("a.jsonl", json_lines(TWO_RECORDS)),
        ("a.parquet", as_parquet(TWO_RECORDS)),
        ("a.xml", "<r><question>Is it any good?</question><answer>Yes it really is</answer></r>"),
    ],
    ids=lambda value: "",
)
def test_two_columns_of_prose_need_the_option(name, content):
    with pytest.raises(InputError, match=rf"{name}: cannot tell .*--column.*question, .*answer"):
        lines(name, content)
    with pytest.raises(InputError, match=r"--column reply: no such .*question, .*answer"):
        lines(name, content, column="reply")
    assert lines(name, content, column="answer") == ["Yes it really is"]
    assert lines(name, content, column="question,answer") == ["Is it any good", "Yes it really is"]


def test_a_label_that_could_name_a_column_is_no_header():
    table = "kind,words\nreview,Good\nnews,The cat sat on it\nreview,The dog sat on it\n"
    assert lines("a.csv", table) == ["Good", "The cat sat on it", "The dog sat on it"]


def test_an_element_within_a_paragraph_is_part_of_its_text():
    content = "<doc><id>x</id><p><name>Bob</name> met <name>Ann</name> <b>a</b>gain</p></doc>"
    assert lines("a.xml", content) == ["Bob met Ann again"]


def test_a_column_goes_by_its_number_or_in_any_case():
    for column in "2", "Answer":
        assert lines("a.csv", delimited(TWO), column=column) == ["Yes it really is"]
    assert lines("a.csv", delimited(TWO[1:]), column="1") == ["Is it any good"]


def test_text_under_a_key_that_comes_late_is_not_dropped_silently(capsys):
    lines("a.jsonl", json_lines([{"text": "one two three " * 1000}] * 400 + [{"body": "four five six"}]))
    assert "body is left out" in capsys.readouterr().err


def test_entities_are_undone_and_their_markup_removed():
    text = 'Salt &amp;amp; caf&eacute; &lt;a href="x%20y"&gt;sh&#111;p&lt;/a&gt;'
    text += "<br />R&D; <unk> a <b and c> d &copy=1"
    assert "".join(pieces("a", text)) == "Salt & café shop R&D; <unk> a <b and c> d &copy=1\n"
    assert "".join(pieces("a", text, verbatim=True)) == text + "\n"
    assert lines("a.csv", "id,text\n1,one<br />two &amp; three") == ["one two three"]


def test_markup_is_removed_where_pieces_meet():
    for shift in range(1, 16, 5):
        text = " " * (PIECE - shift) + "caf&eacute; <br />one"
        assert "".join(pieces("a", text)).split() == ["café", "one"]


def test_tei_keeps_words_and_paragraphs_whole():
    body = """<p><hi>D</hi>as Wo<pb n="2"/>rt<note>Fußnote</note> geht
        wei-<lb/>
        ter und wei <lb break="no"/> ter<lb/>zum
        <choice> <sic>Ende</sic> <corr>Schlu&szlig;</corr></choice></p>
        <lg><l><w>ein</w><w>Vers</w></l><l>noch einer</l></lg>"""
    assert lines("a.xml", tei(body)) == [
        "Das Wort geht weiter und weiter zum Schluß",
        "ein Vers",
        "noch einer",
    ]


def test_xml_opens_no_other_file(write):
    other = write("other.txt", "secret")
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{other.as_uri()}"><!ENTITY own "mine">]>'
    assert lines("a.xml", tei("<p>one &other; &own;</p>", doctype)) == ["one mine"]


@pytest.mark.parametrize("listed", [True, False])
def test_a_german_dump_has_no_redirects_or_category_links(listed):
    names = '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace>' * listed
    article = "Ein [[Bäcker|Laden]].\n[[Bild:a.jpg|mini|Das Brot]]\n[[Kategorie:Beruf und Stand|B]]"
    pages = [
        ("Bäckerei", 0, "", article),
        ("Backstube", 0, '<redirect title="Bäckerei"/>', "#WEITERLEITUNG [[Bäckerei]] mehr"),
        ("Backhaus", 0, "", "#WEITERLEITUNG [[Bäckerei]]"),
        ("Kategorie:Beruf", 14, "", "Berufe"),
    ]
    page = "<page><title>{}</title><ns>{}</ns>{}<revision><text>{}</text></revision></page>"
    dump = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    dump += f"<siteinfo><namespaces>{names}</namespaces></siteinfo>"
    dump += "".join(page.format(*each) for each in pages) + "</mediawiki>"
    assert lines("dewiki.xml", dump) == ["Bäckerei", "Ein Laden", "Das Brot"]


BAD = {
    "ragged.csv": ("label,text\npos,one two three\nneg,four, five six\n", "line 3: 3 cells"),
    "broken.csv": ("label,text\npos,one two three\npos,a b c\nand four five\n", "line 4: 1 cell"),
    "quote.csv": ('label,text\npos,"a\nb"\nneg,"one two\n', "line 4: a quote"),
    "numbers.csv": ("a,b\n1,2\n", "cannot tell which column.*a, b"),
    "labels.csv": ("label\npos\nneg\n", "cannot tell which column.*label"),
    "cut.jsonl": (json_lines(RECORDS) + '{"text": "one', "line 4: not valid JSON"),
    "cut.json": ('[\n{"text": "one"},\n{"text": ', "line 3: not valid JSON"),
    "cut.xml": (tei("\n<p>one</b>"), "line 2: not well-formed XML"),
    "header.xml": ("<TEI><teiHeader/></TEI>", "no <body>"),
    "cut.parquet": (FORMS["plain.parquet"][:-20], "damaged or cut short"),
    "cut.zip": (FORMS["letters.zip"][:-30], "damaged or cut short"),
    "empty.zip": (zipped({}), "holds no files of text"),
    "inner.zip": (zipped({"a.txt": "é\n".encode() + b"\xe9"}), "/a.txt, line 2: the byte 0xE9"),
    "word.docx": (zipped({"[Content_Types].xml": "<a/>"}), "an office document"),
    "dump.jsonl.zst": (b"\x28\xb5\x2f\xfd\x00", "compressed with zstd"),
    "dates.csv": ("Datum,Nachricht\nMon Apr 06 22:19:45 PDT 2009,ja gut\n", "cannot tell which column"),
    "chinese.csv": ("评论,source\n这家店的菜很好吃我很喜欢,from the web\n", "cannot tell which column"),
    "records.csv": (delimited([["id", "data"], [1, json.dumps(RECORDS[0])]]), "cannot tell which column"),
    "late.csv": ("text,note\n" + ",see the annex\n" * 1000 + "one two three,\n", "cannot tell which column"),
    "printed.txt": (str(RECORDS[0]), "as Python prints them"),
    "paper.pdf": ("%PDF-1.7\n", "a PDF file"),
    "wide.txt": ("one two".encode("utf-16-le"), "--encoding utf-16-le"),
    "stray.txt": (
        "café\n".encode() * 400 + b"cr\xe8me\n",
        "line 401: the byte 0xE8 is not UTF-8.*--encoding",
    ),
    "early.txt": (b"cr\xe8me\n" + b"plain words\n" * 100_000 + "café".encode(), "line 1: the byte 0xE8"),
    "russian.txt": ("Мы пошли домой через лес".encode("cp1251"), "line 1: .*--encoding"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_refusal_names_the_file_and_the_cause(write, name):
    content, message = BAD[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"), open_bytes(write(name, content)) as file:
        list(read_prose(Document(name, file, Reading(), Findings(), verbatim=False)))


def test_a_code_page_is_named_or_said_to_be_assumed(write):
    path = str(write("tr.txt", "Fırıncı sabah erken dükkanı açtı.".encode("cp1254")))  # noqa: RUF001
    assert "Windows-1252 (assumed; --encoding" in Corpus.find([path]).summary()
    named = Corpus.find([path], reading=Reading(encoding="cp1254"))
    assert named.words()[0] == "fırıncı" and "assumed" not in named.summary()  # noqa: RUF001
    assert lines("a", "café".encode("utf-8-sig"), encoding="cp1254") == ["café"]
    assert lines("a", "café".encode("utf-16-le"), encoding="utf-16-le") == ["café"]


@pytest.mark.parametrize(
    ("name", "reading", "message"),
    [
        ("page.HTM", Reading(column="text"), "--column text does not apply: this is HTML"),
        ("plain.parquet", Reading(encoding="cp1252"), "--encoding cp1252 does not apply"),
        ("plain.csv", Reading(encoding="klingon"), "--encoding klingon: no such encoding"),
        ("plain.csv", Reading(encoding="hex"), "--encoding hex: no such encoding"),
        ("plain.csv", Reading(encoding="utf-16"), "plain.csv.*utf-16"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(write, name, reading, message):
    with pytest.raises(InputError, match=message):
        Corpus.find([str(write(name, FORMS[name]))], reading=reading).words()


def test_the_summary_of_a_mixed_folder_comes_from_the_cache(write, tmp_path, monkeypatch):
    write("mixed/a.csv.bz2", bz2.compress(delimited(TABLE).encode()))
    write("mixed/b.parquet.gz", gzip.compress(FORMS["plain.parquet"]))
    write("mixed/c.txt", "the end".encode("utf-16"))
    write("mixed/Thumbs.db", b"\0")
    corpus = Corpus.find([str(tmp_path / "mixed")])
    assert corpus.folder
    monkeypatch.delattr(Corpus, "_scan_file")
    again = Corpus.find([str(tmp_path / "mixed")])
    assert again.summary(2) == (
        "mixed: 3 files, CSV + parquet + plain text, column text, UTF-8 + UTF-16; 38 tokens; "
        "17 of 18 words kept at min_count=2; starts: the café opened and fresh bread sold it"
    )
    with pytest.raises(InputError, match="min_count=9"):
        again.summary(9)


def test_the_same_bytes_under_another_name_are_another_corpus(write):
    table, text = (Corpus.find([str(write(name, delimited(ROWS)))]) for name in ("a.csv", "a.txt"))
    assert table.checksum != text.checksum
    assert "pos" in set(text.words()) - set(table.words())


def test_ready_made_tokens_keep_their_entities(write):
    assert "amp" in " ".join(Corpus.find([str(write("a", "x &amp; y"))], TokenRule(tokens="spaces")).words())


@pytest.mark.parametrize("name", ["a.json", "a.xml", "a.html"])
def test_a_document_on_one_line_is_not_held_whole(name):
    text = "word" * 2000 + " a b c"
    content = json.dumps({"data": [{"text": text}] * 800}) if name == "a.json" else f"<p>{text}</p>" * 800
    reader = pieces(name, tei(content) if name == "a.xml" else content)
    tracemalloc.start()
    try:
        assert sum(map(len, reader)) > 6e6 > tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_named_code_page_leaves_utf8_files_alone():
    archive = zipped({"a.txt": "Größe".encode("cp1252"), "b.txt": "Größe"})
    assert lines("a.zip", archive, encoding="cp1252") == ["Größe", "Größe"]


def test_a_code_page_that_shows_late_is_refused_with_the_remedy():
    content = (b" " * 1000 + b"\n") * 1100 + "café".encode("cp1252")
    with pytest.raises(InputError, match=r"line 1101: the byte 0xE9 is not UTF-8.*--encoding"):
        lines("a.txt", content)
    assert lines("a.txt", content, encoding="cp1252") == ["café"]


def test_text_that_was_saved_garbled_is_named(capsys):
    lines("a.txt", "SÃO PAULO, IRMÃ, MAÇÃ, NÃO " * 3)
    assert not capsys.readouterr().err
    lines("a.txt", "Größe für Bäcker".encode().decode("cp1252"))
    assert "garbled" in capsys.readouterr().err


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("header", [[], [["Urteil", "Meinung"]]])
def test_labelled_rows_are_a_table_under_any_name(header, separator):
    assert lines("a.txt", delimited(header + ROWS * 3, separator)) == LINES * 3


@pytest.mark.parametrize(
    "line",
    [
        "Well, we went home then",
        "\tWe went home then",
        "We went home\tWir gingen heim",
        "<s> <unk> went </s>",
    ],
)
def test_regular_lines_of_prose_are_read_whole(line):
    words = re.findall(r"\w+", line.replace("<s>", "").replace("</s>", ""))
    assert lines("a.txt", f"{line}\n" * 9) == [" ".join(words)] * 9


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<header><a href="x" download>one</a><a title="a > b">two</a><video controls src=a>', "one two"),
        (
            r"Good.\n\nThe caf\u00e9 \ud83d\ude00 caf\xc3\xa9\r\nis shut.\nsad",
            "Good The café café is shut sad",
        ),
        (r"C:\new $\nu$ \xff\xfe", "C new nu xff xfe"),
        ("__label__pos __label__a-b fine bread", "fine bread"),
    ],
)
def test_what_scrapers_leave_in_text_is_removed(text, words):
    assert lines("a.txt", "So " + text) == ["So " + words]


def test_the_shapes_of_print_are_the_usual_letters(write):
    path = write("a.txt", "Wa\u017f\u017fer Wasser \ufb01ne fine")
    assert sorted(Corpus.find([str(path)]).words()) == ["fine", "wasser"]


def test_records_that_keep_their_text_under_another_key_are_named(capsys):
    assert lines("a.jsonl", json_lines([{"text": "one two three"}, {"body": "a b c"}])) == ["one two three"]
    assert "--column text,body adds it" in capsys.readouterr().err


def test_one_column_beside_unnamed_row_numbers_keeps_its_name():
    table = delimited([["", "text"], *enumerate(TEXTS)])
    assert lines("a.csv", table, column="text") == lines("a.csv", table) == LINES
