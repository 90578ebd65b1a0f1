import pytest

from harness import InputError
from harness.io.files import read_text

TEXT = "café\tcrème brûlée\t7\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_without_remark(write, capsys, encoding):
    assert read_text(write("a.tsv", TEXT.replace("\n", "\r\n").encode(encoding))) == TEXT
    assert not capsys.readouterr().err


def test_an_assumed_code_page_is_named_once(write, capsys):
    path = write("a.tsv", TEXT.encode("cp1252"))
    assert read_text(path) == read_text(path) == TEXT
    assert capsys.readouterr().err.count("Windows-1252 is assumed") == 1


@pytest.mark.parametrize(
    "content",
    [
        (TEXT + "\ufffd\n").encode() + b"cr\xe8me\n",
        b"\xef\xbb\xbfa\nb\ncr\xe8me\n",
        b"\xfe\xff" + "a\nb\nc".encode("utf-16-be")[:-1],
    ],
    ids=["among UTF-8", "after a byte-order mark", "half of UTF-16"],
)
def test_a_stray_byte_is_refused_with_its_line(write, content):
    with pytest.raises(InputError, match=r"a\.tsv, line 3: the byte"):
        read_text(write("a.tsv", content))


def test_a_table_whose_first_accent_comes_late_still_opens(write):
    text = "bread and butter\tsalt and pepper\t5\n" * 32_000 + TEXT
    assert read_text(write("a.tsv", text.encode("cp1252"))).endswith(TEXT)
