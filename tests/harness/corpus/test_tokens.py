# ruff: noqa: RUF001  (the look-alike letters are the point)
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import InputError
from harness.corpus import Corpus
from harness.corpus.tokens import Tokeniser
from harness.tokens import patterns
from harness.tokens.rule import TokenRule, tokens_of

DEFAULT, TURKISH, SPACES = TokenRule(), TokenRule(language="tr"), TokenRule("spaces")
RULES = [DEFAULT, TURKISH, TokenRule(language="sw"), TokenRule(keep_case=True), SPACES]
RULES += [TokenRule(r"\w+(-\w+)*", language="tr"), TokenRule(r"^.|[^,]+", keep_case=True)]
# Two or three of each kind of character that the rule tells apart.
TRICKY = "aIilLİıΣ9мЯצա語𐐀_'’ʼ`·\"״՞\u00ad\u200e\u200c\u200d\u094d\u0301\u0307\u0323 ,-\n\r\u2028\u00a0\0"


def scanned(text, rule=DEFAULT, piece=sys.maxsize):
    """The kernel's tokens, with an empty string at each line's end."""
    tokeniser, ids, rest = Tokeniser(rule), [], b""
    for part in [*(text[at : at + piece] for at in range(0, len(text), piece)), "\n"]:
        found, rest = tokeniser.scan(rest + part.encode())
        ids += found.tolist()
    merged = tokeniser.merge_spellings()
    types = b"".join(tokeniser.spell(np.arange(tokeniser.size))).decode().split("\n")
    tokens = [types[merged[each]] if each >= 0 else "" for each in ids]
    counts = {word: count for word, count in zip(types, tokeniser.counts, strict=False) if count}
    assert not rest and counts == Counter(filter(None, tokens))
    return tokens


def kernels(text, rule=DEFAULT, piece=sys.maxsize):
    return list(filter(None, scanned(text, rule, piece)))


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        (DEFAULT, "می\u200cروم کتاب\u200cها\u200c \u200cمن", "می\u200cروم کتاب\u200cها من"),
        (DEFAULT, "അവന്\u200d ශ්\u200dරී a\u200d", "അവന്\u200d ශ්\u200dරී a"),
        (DEFAULT, "govern\u00adment \u00adwo\u2060rd\u200f a\u200bb", "government word a b"),
        (DEFAULT, "New_York _so_ __init__ a__b 1_000", "new_york so init a b 1_000"),
        (DEFAULT, "м'ясо М’ЯСО мʼясо м`ясо 'ясо'", "м'ясо м'ясо м'ясо м'ясо ясо"),
        (DEFAULT, "dog's dog’s dogʼs l'homme 1990's e-mail", "dog s dog s dog s l homme 1990 s e mail"),
        (DEFAULT, "COL·LEGI col‧legi N·m", "col·legi col·legi n m"),
        (DEFAULT, 'צה״ל "צה"ל" ג׳ירפה ինչո՞ւ \'사랑\'은', 'צה"ל צה"ל ג\'ירפה ինչու 사랑 은'),
        (DEFAULT, "İnsan I\u0307nsan Işık ΟΔΟΣ Cafe\u0301", "insan insan işık οδο\u03c2 caf\u00e9"),
        (DEFAULT, "\u095b \u091c\u093c", "\u091c\u093c \u091c\u093c"),
        (TURKISH, "İnsan I\u0307nsan Işık ILIK İzmir'de", "insan insan ışık ılık izmir de"),
        (TokenRule(language="sw"), "Ng’ombe ng`ombe 'ndiyo'", "ng'ombe ng'ombe ndiyo"),
        (TokenRule(keep_case=True), "Das Essen, М’ясо", "Das Essen М'ясо"),
        (SPACES, "B0-7/x\tHaus_NOUN ... e\u0301’", "B0-7/x Haus_NOUN ... e\u0301’"),
        (TokenRule(r"[a-z\u00e9]+"), "The Cafe\u0301 so\u00adft 42", "the caf\u00e9 soft"),
        (TokenRule(r"[A-Z]\w+", keep_case=True), "The cat Sat", "The Sat"),
        (TokenRule(r"(#)?(\w)+"), "#Tag, word", "#tag word"),
        (TokenRule(r"(?s)<.+?>"), "<a> <b\nc> <d\re>", "<a>"),
    ],
)
def test_tokens(rule, text, expected):
    assert tokens_of(text, rule) == kernels(text, rule) == kernels(text, rule, 1) == expected.split(" ")


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_the_kernel_follows_the_rule_among_the_characters_that_it_treats_apart(rule):
    random = np.random.default_rng(0)
    text = "".join(TRICKY[place] for place in random.integers(len(TRICKY), size=50_000))
    assert kernels(text, rule) == kernels(text, rule, 29) == tokens_of(text, rule)


@settings(max_examples=100)
@given(
    st.text(st.sampled_from(TRICKY) | st.characters(codec="utf-8")), st.sampled_from(RULES), st.integers(1, 9)
)
def test_the_kernel_follows_the_rule_however_any_text_is_cut(text, rule, piece):
    assert kernels(text, rule, piece) == tokens_of(text, rule)


@given(st.text(st.sampled_from(TRICKY.replace("·", "")) | st.characters(codec="utf-8")))
def test_tokens_do_not_depend_on_the_normal_form_and_are_their_own_tokens(text):
    tokens = tokens_of(unicodedata.normalize("NFC", text))
    assert tokens == tokens_of(unicodedata.normalize("NFD", text)) == tokens_of(" ".join(tokens))


def test_every_letter_is_still_one_token_after_folding():
    letters = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code))[0] in "LN"]
    letters.remove("ʼ")
    tokeniser = Tokeniser()
    tokeniser.scan((" ".join(letters) + "\n").encode())
    tokeniser.merge_spellings()
    assert tokeniser.counts.sum() == len(letters)


def test_english_is_cut_at_whatever_is_no_letter_or_digit(lee):
    text = lee.read_text(encoding="utf-8").replace("_", " ")
    assert kernels(text) == regex.findall(r"[\p{L}\p{N}]+", text.lower())


@pytest.mark.parametrize("rule", [DEFAULT, SPACES, TokenRule(r"[^\s,]+")], ids=str)
def test_lines_end_where_they_do_in_the_text(rule):
    assert scanned("a b\r\n\nc\nd", rule) == ["a", "b", "", "c", "", "d", ""]


@pytest.mark.parametrize("pattern", [r"[^,]+", r"^\w|(?<=, )\w+|\w$", r"\b\w\w\b", r"b{3}"])
def test_a_pattern_reads_a_line_too_long_to_hold(monkeypatch, pattern):
    monkeypatch.setattr(patterns.Stream, "REACH", 40)
    line = "".join(np.random.default_rng(0).choice(list("abé, "), 3000))
    rule = TokenRule(pattern)
    assert kernels(f"{line}\n{line}", rule, 31) == 2 * regex.findall(pattern, line)
    assert len(Tokeniser(rule).scan(line.encode())[1]) < 200


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("[a-", "not a regular expression"),
        (r"\p{Nothing}", "not a regular expression"),
        ("", "empty string"),
        (r"\w*", "empty string"),
        (r"\b\w*", "empty string"),
        (r"(?r)\w+", "backwards"),
        ("space", "words, spaces or a regular expression"),
    ],
)
def test_a_bad_pattern_is_refused_when_the_rule_is_made(pattern, message):
    with pytest.raises(InputError, match=f"--tokens.*{message}"):
        TokenRule(pattern)


def test_a_pattern_that_backtracks_without_end_is_stopped(monkeypatch):
    rule = TokenRule(r"(a|aa)+$")
    monkeypatch.setattr(patterns, "SECONDS", 0.05)
    for tokenise in tokens_of, kernels:
        with pytest.raises(InputError, match="takes too long"):
            tokenise("a" * 200 + "!", rule)


def test_a_corpus_follows_its_rule(write):
    path = str(write("a.txt", "Işık ışık, New York,New York\n"))
    assert Corpus.find([path], TURKISH).words(2) == ["ışık", "new", "york"]
    assert Corpus.find([path], SPACES).words() == ["Işık", "ışık,", "New", "York,New", "York"]
    assert Corpus.find([path], TokenRule(r"\w[^,]*")).words(2) == ["new york"]


@pytest.mark.parametrize(
    "segmented",
    [
        "我们 今天 去 北京 大学 看 朋友 ， 他 是 中华人民共和国 的 学生 。",
        "私 は 毎日 コンピューター で 日本 語 を 勉強 し ます 。",
        "ฉัน ชอบ กิน ข้าว กับ เพื่อน ที่ มหาวิทยาลัย",
        "ខ្ញុំ ចូលចិត្ត រៀន ភាសា ខ្មែរ ណាស់",
    ],
    ids=["Chinese", "Japanese", "Thai", "Khmer"],
)
def test_text_is_refused_only_where_it_is_plainly_unsegmented(write, segmented):
    unsegmented = segmented.replace(" ", "")
    path = str(write("raw.txt", f"{unsegmented}\n" * 1000))
    with pytest.raises(InputError, match=r"raw\.txt: .* without spaces .* segmenter"):
        Corpus.find([path]).words()
    assert Corpus.find([path], TokenRule(r"\w")).words() and Corpus.find([path], SPACES).words()
    assert Corpus.find([str(write("cut.txt", segmented))]).words()
    assert Corpus.find([str(write("quoted.txt", "The sign at the door said so. " * 5 + unsegmented))]).words()
