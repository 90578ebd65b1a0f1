"""Telling text whose words are not set apart, in which whole clauses would pass for words."""

import regex

from ..errors import InputError
from ..tokens.rule import WORDS
from .tokens import Tokeniser

SAMPLE_TOKENS = 10_000
# The scripts written without spaces, and how many of their characters are too many for a usual word.
# Katakana is left out, since its words are long.
SCRIPTS = (
    ("Chinese or Japanese", r"[\p{Han}\p{Hiragana}]", 5, "jieba or MeCab"),
    ("Thai", r"\p{Thai}", 13, "PyThaiNLP"),
    ("Lao", r"\p{Lao}", 13, "ICU"),
    ("Khmer", r"\p{Khmer}", 15, "ICU"),
    ("Burmese", r"\p{Myanmar}", 15, "ICU"),
)


def refuse_unsegmented(name: str, tokeniser: Tokeniser) -> None:
    """Where such runs are most of their script and a third of the text. A rule of the user's is trusted."""
    if tokeniser.rule.tokens != WORDS:
        return
    tokens = tokeniser.sample(SAMPLE_TOKENS)
    characters = sum(map(len, tokens))
    wide = [token for token in tokens if max(token) >= "\u0e00"]  # where the first of these scripts starts
    for language, script, too_many, segmenter in SCRIPTS:
        find = regex.compile(script).findall
        lengths = {token: len(find(token)) for token in set(wide)}
        in_script = sum(len(token) for token in wide if lengths[token])
        runs = [token for token in wide if lengths[token] >= too_many]
        in_runs = sum(map(len, runs))
        if in_runs > in_script / 2 and in_runs > characters / 3:
            raise InputError(
                f"{name}: this looks like {language} without spaces between its words, so "
                f"{max(runs, key=len)[:30]!r} would be one word. Put spaces between the words first, with a "
                f"segmenter such as {segmenter}. Or use --tokens '\\w' to train on single characters, or "
                "--tokens spaces if the tokens are right as they are"
            )
