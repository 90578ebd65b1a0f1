import csv
import io

import pytest
from openpyxl import Workbook

from harness import InputError
from harness.lexicons import antonyms, concepts
from harness.tasks.analogy.questions import read_questions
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
    "two raters": "cat,dog,7\ncafé,tea,6.25\nnull,nan,1\ncat,dog,8\n",
    "a rater who turns the pairs round": "cat,dog,7\ncafé,tea,6\nnull,nan,1\ndog,cat,8\ntea,café,6.5\n",
    "bare row numbers": ",word1,word2,score\n0,cat,dog,7.5\n1,,,\n2,café,tea,6.25\n3,null,nan,1\n4\n",
    "index with gaps": ",links,rechts,Wert\n2,cat,dog,7.5\n5,café,tea,6.25\n6,null,nan,1\n9,NA,NA,NA\n",
    "comments with tabs": CLEAN.replace("\n", "\n# old\tpair\t3\n#second\tpart\n#\tthird\tpart\n", 1),
    "a header in a comment": "# word2,word1,score\ndog,cat,7.5\ntea,café,6.25\nnan,null,1\n",
    "a header in a comment too": "# word1\tword2\tscore\nword1\tword2\tscore\n" + CLEAN,
    "a first row typed with spaces": CLEAN.replace("\t", " ", 2),
    "a title that ends in a number": "Pilot study 2024\n" + CLEAN,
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
        (",word1,word2,score\n0,a,b,1\n1,c,,\n", "line 3: the word2 is missing"),
        (",word1,word2,score\n0,a,b,1\n1 c d 2\n", "line 3: 1 cells"),
        (CLEAN + "word1\tword2\tscore\n" + CLEAN, "line 4: the score 'score' is no number"),
        ("# nothing\n", "empty"),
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


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("header", [[], [("text", "label")]])
def test_texts_keep_their_line_breaks(write, separator, order, header):
    rows = [(f'# Hello\n\nprinter {n} is "broken"\n\tat a; b\nthanks\nBo', "ab"[n % 2]) for n in range(20)]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows(row[::order] for row in header + rows)
    examples = read_own(write("t.csv", content.getvalue()))
    assert list(zip(examples.texts[0], examples.labels, strict=True)) == rows


def test_bare_quotes_join_no_rows_and_a_comment_is_no_text(write):
    texts = ['"Well then', *(f"text number {n}" for n in range(14)), 'he said so"']
    lines = [f"{text}\t{'ab'[n % 2]}" for n, text in enumerate(texts)]
    lines.insert(5, "# second\tpart")
    assert list(read_own(write("t.tsv", "\n".join(lines))).texts[0]) == texts


@pytest.mark.parametrize("first", [("Goal", "sport."), ("What a goal that was", "football")])
def test_a_first_text_alone_in_its_class_is_not_taken_for_a_header(write, first):
    rows = [first, *((f"text number {n}", ["sport", "news"][n % 2]) for n in range(16))]
    assert read_own(write("t.csv", "\n".join(map(",".join, rows)))).labels[0] == first[1]


def test_a_hashtag_is_a_word(write):
    expected = {("#cats", "cat"): 9, ("cat", "dog"): 7, ("#", "number"): 8}
    assert read_pairs(write("p.tsv", "#cats\tcat\t9\ncat\tdog\t7\n#\tnumber\t8\n")) == expected


@pytest.mark.parametrize("above", ["", "word,antonym\n", "Saved:,today\nDate,2024-05-01\nword,antonym\n"])
@pytest.mark.parametrize("pair", [("negative", "positive"), ("positive", "negative"), ("opposite", "word")])
def test_a_pair_below_others_is_no_header(write, above, pair):
    path = write("a.csv", f"{above}hot,cold\n{','.join(pair)}\nrich,poor\n")
    assert antonyms.load(str(path)) == sorted([("cold", "hot"), tuple(sorted(pair)), ("poor", "rich")])


@pytest.mark.parametrize("separator", "\t, ")
@pytest.mark.parametrize(
    "header", ["", "a1 a2 b1 b2", "A1 B1 A2 B2", "a a* b b*", "Wort1 Wort2 Wort3 Wort4", "x_a x_b x_c answer"]
)
def test_an_analogy_header_or_comment_is_no_question(write, separator, header):
    content = f"{header}\nman king woman queen\n".replace(" ", separator)
    content += f"# the{separator}second{separator}part's{separator}rows\n"
    content += "big bigger old older\n".replace(" ", separator)
    found = [" ".join(each.words) for each in read_questions(write("q.txt", content))]
    assert found == ["man king woman queen", "big bigger old older"]


def test_a1_names_a_column_among_others(write):
    path = write("q.csv", "note,b1,b2,a1,a2\neasy,woman,queen,man,king\n")
    assert read_questions(path) == [(("man", "king", "woman", "queen"), "")]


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
        "good nice fine\nbad\tawful poor\ngood <-> bad\n",
        "good: nice, fine\n\nbad\tawful, poor\ngood <-> bad\n",
        "name words\ngood\tnice fine\n# the\tothers\n#see\nbad   awful poor\ngood <-> bad\n",
        "Meine kleine Liste\ngood nice fine\nbad,awful,poor\ngood,<->,bad\n",
        "word,category\nnice,good\nfine,good\nawful,bad\npoor,bad\ngood <-> bad\n",
        ",Category,Word,weight\n0,good,nice,2\n1,good,fine,1\n2,bad,awful,2\n3,bad,poor,1\n4,good <-> bad\n",
    ],
)
def test_every_form_gives_the_same_concepts(write, content):
    expected = concepts.Lexicon({"good": ["nice", "fine"], "bad": ["awful", "poor"]}, [("good", "bad")])
    assert concepts.read_file(write("c.tsv", content)) == expected


def test_a_title_is_told_from_a_concept_and_is_named(write, capsys):
    rest = "Colours\tred blue\nTools\tsaw axe\n"
    assert concepts.read_file(write("a.tsv", f"Wild animals  fox owl\n{rest}")).groups["Wild animals"] == [
        "fox",
        "owl",
    ]
    assert list(concepts.read_file(write("b.tsv", f"Pilot study\n\n{rest}")).groups) == ["Colours", "Tools"]
    assert "b.tsv, line 1: taken for a title" in capsys.readouterr().err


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
