"""Roget's Thesaurus of 1911, from Project Gutenberg's text, as a tree."""

import re
from pathlib import Path

from .trees import Node

FILE = "lexicons/roget/pg10681.txt"

RANKS = {"CLASS": 1, "DIVISION": 2, "SECTION": 3}
SUBSECTION, PART, HEAD = 4, 5, 6
TITLE = re.compile(r"^(CLASS|DIVISION|SECTION) [IVX]+\.?\n(.+)", re.MULTILINE)
ENTRY = re.compile(
    r"^(\d+(?:\.\d|[a-z])?)\.? +((?:(?!\n\n).){0,200}?)\s*(?:--|\sN\.\s)", re.MULTILINE | re.DOTALL
)
SUBTITLE = re.compile(r"(?<=\n\n)(?:(\d+\.)|\(?[ivx\d]+[.)]) *([A-Za-z][^\n]*)(?=\n\n)")
ASIDE = re.compile(r"\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|&c\.?(\s+(n|v|adj|adv)\b\.?)?|\d+[a-z]?\b|[\^|!]")
SEPARATOR = re.compile(r"\b(?:N|V|Adj|Adv|Int|Phr)\.|[,;.:]|--")


def entries(text: str) -> list[str]:
    """A head's words and phrases, less the usage marks and cross-references."""
    parts = (" ".join(part.lower().split()) for part in SEPARATOR.split(ASIDE.sub(" ", text)))
    return list(dict.fromkeys(filter(None, parts)))


def read_tree(path: Path) -> list[Node]:
    text = path.read_text(encoding="utf-8-sig")
    text = text[text.index("\nCLASS I\n") : text.index("*** END OF")]
    marks = [(m.start(), m.end(), RANKS[m[1]], m[2]) for m in TITLE.finditer(text)]
    for m in SUBTITLE.finditer(text):
        if "--" not in m[0]:
            marks.append((m.start(), m.end(), SUBSECTION if m[1] and m[2].isupper() else PART, m[2]))
    for m in ENTRY.finditer(text):
        if text[m.start() - 2 : m.start()] == "\n\n":
            marks.append((m.start(), m.end(), HEAD, f"{ASIDE.sub(' ', m[2])} {m[1]}"))
    marks.sort()

    tree, above = [Node("roget", [], [])], [(0, 0)]  # the open nodes, as (rank, position)
    for (_, start, rank, title), stop in zip(
        marks, [*(mark[0] for mark in marks[1:]), len(text)], strict=True
    ):
        while above[-1][0] >= rank:
            above.pop()
        name = " ".join(title.lower().replace(". ", " ").strip(" .").split())
        if any(node.name == name for node in tree):
            name = f"{tree[above[-1][1]].name}: {name}"
        tree[above[-1][1]].children.append(len(tree))
        above.append((rank, len(tree)))
        tree.append(Node(name, entries(text[start:stop]) if rank == HEAD else [], []))
    return tree
