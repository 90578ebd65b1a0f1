import pytest
from openpyxl import Workbook

from harness import InputError
from harness.lexicons import concepts
from harness.tasks.analogy.task import read_questions
from harness.tasks.categorization import read_categories
from harness.tasks.classification.examples import read_own
from harness.tasks.similarity import read_pairs

PAIRS = {("cat", "dog"): 7.5, ("café", "tea"): 6.25, ("null", "nan"): 1.0}
CLEAN = "cat\tdog\t7.5\ncafé\ttea\t6.25\nnull\tnan\t1\n"
FORMS = {
    "tabs": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "spaces": CLEAN.replace("\t", "  "),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace("\t", " ").replace(".", ","),
    "no-break spaces and a comment": "# my pairs\n" + CLEAN.replace("\t", "\u00a0") + "# the end",
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "header": "Word 1\tWord 2\tScore\n" + CLEAN,
    "unknown header": "links\trechts\tWert\n" + CLEAN,
    "title and empty rows": "My pairs,,\n,,\nword1,word2,score\n"
    + CLEAN.replace("\t", ",").replace("\n", "\n,,\n"),
    "other order": "score,note,word2,word1\n7.5,x,dog,cat\n6.25,,tea,café\n1,y,nan,null\n",
    "excel csv": ("sep=;\n" + CLEAN.replace("\t", ";")).replace("\n", "\r\n").encode("cp1252"),
    "excel unicode text": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "quoted": "\ufeff" + "".join(f'"{a}","{b}","{score}"\r' for (a, b), score in PAIRS.items()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pairs(write, form):
    assert read_pairs(write("pairs.csv", FORMS[form])) == PAIRS


def test_a_workbook_gives_the_same_pairs(tmp_path):
    book = Workbook()
    for row in (
        ["Ratings"],
        [],
        ["word1", "word2", "score"],
        *([*pair, score] for pair, score in PAIRS.items()),
    ):
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert read_pairs(tmp_path / "pairs.xlsx") == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "a\tb\thigh\n", "line 4: the score 'high' is no number"),
        (CLEAN + "a\tb\tNaN\n", "line 4: the score 'NaN' is no number"),
        (CLEAN + "a\tb\n", "line 4: 2 cells"),
        ("a,b,1\nc,d,2\ne,f,3,5\n", "line 3: 4 cells"),
        ("a,b,1,5\nc,d,2,5\n", "expected the 3 columns"),
        ('a,b,1\n"c,d,2\ne,f,3\n', "line 2: a quote"),
        ("a\tb\tn/a\n" + CLEAN, "line 1: the score 'n/a' is no number"),
        ("a\tb\t\n" + CLEAN, "line 1: the score is missing"),
        ("\n\n", "empty"),
    ],
)
def test_faults_name_the_file_and_the_line(write, content, message):
    with pytest.raises(InputError, match=f"pairs.csv.*{message}"):
        read_pairs(write("pairs.csv", content))


@pytest.mark.parametrize("layout", ['"{text}",{label}', "{label}\t{text}", "{text};{label}"])
@pytest.mark.parametrize(
    "header", [None, {"text": "Text", "label": "Label"}, {"text": "Ticket", "label": "Queue"}]
)
def test_texts_and_labels_are_told_apart(write, layout, header):
    rows = [
        {"text": f"{'# ' * (n == 5)}Well, it's ticket {n}, really", "label": ["Bug", "billing", "bug"][n % 3]}
        for n in range(12)
    ]
    examples = read_own(
        write("t.csv", "\n".join(layout.format(**row) for row in [header] * bool(header) + rows))
    )
    assert list(examples.texts[0]) == [row["text"] for row in rows]
    assert examples.labels.tolist() == [row["label"].lower() for row in rows]


def test_a_first_row_alone_in_its_category_is_not_taken_for_a_header(write):
    rows = [("oak", "tree"), ("cat", "animal"), ("dog", "animal"), ("red", "colour"), ("hammer", "tool")]
    assert read_categories(write("c.csv", "\n".join(map(",".join, rows)))) == rows


def test_analogy_sections_come_from_lines_or_from_a_column(write):
    expected = [(("a1", "b1", "c1", "d1"), "one"), (("a2", "b2", "c2", "d2"), "two")]
    assert read_questions(write("q.txt", ": one\na1 b1 c1 d1\n: two\na2 b2 c2 d2\n")) == expected
    assert read_questions(write("q.csv", "type,a,b,c,d\none,a1,b1,c1,d1\ntwo,a2,b2,c2,d2\n")) == expected


@pytest.mark.parametrize(
    "content",
    [
        "good\tnice fine\nbad\tawful poor\ngood <-> bad\n",
        "My concepts\n\nname,words\ngood,nice fine\nbad,awful poor\nGood <-> Bad,\n",
        "good;nice;fine\nbad;awful;poor;;\ngood;<->;bad\n",
        "good\tnice, fine\nbad\tawful, poor\ngood<->bad",
        "good\tnice\ngood\tfine\nbad\tawful\nbad\tpoor\ngood <-> bad",
        "word,category\nnice,good\nfine,good\nawful,bad\npoor,bad\ngood <-> bad\n",
        ",Category,Word,weight\n0,good,nice,2\n1,good,fine,1\n2,bad,awful,2\n3,bad,poor,1\n4,good <-> bad\n",
    ],
)
def test_every_form_gives_the_same_concepts(write, content):
    expected = concepts.Lexicon({"good": ["nice", "fine"], "bad": ["awful", "poor"]}, [("good", "bad")])
    assert concepts.read_file(write("c.tsv", content)) == expected


def test_a_concept_that_holds_heading_words_is_no_header(write):
    assert concepts.read_file(write("c.csv", "group,team,member\n")).groups == {"group": ["team", "member"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("good nice fine\n", "line 1: expected a name, a tab"),
        ("good\tnice\nbad\tpoor\ngood <-> baad\n", "line 3: unknown concept 'baad'. Did you mean bad"),
        ("good\tnice\nbad\tnice\ngood <-> bad\n", "line 3: .*share the word 'nice'"),
    ],
)
def test_faulty_concepts_are_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        concepts.read_file(write("c.tsv", content))
