"""An embedding's token rule and look-up, restated for the `tokenizers` library and its Oniguruma patterns."""

import re
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix
from typing import Any

import numpy as np

from ..embedding import Embedding
from ..errors import InputError
from ..tokens.pretrained import PretrainedTokenizer
from ..tokens.rule import LETTERS, MARKS, WORDS, TokenRule, links
from ..tokens.spelling import DOTLESS_I, INVISIBLE, REPLACEMENTS, lower_case, standard

UNKNOWN = "[unknown word]"


def of(embedding: Embedding) -> PretrainedTokenizer:
    from tokenizers import Tokenizer, models

    rule = embedding.rule
    words = embedding.live_words()
    is_lower_case = all(lower_case(word, rule.language) == word for word in words)
    folds_case = is_lower_case and not (rule.keep_case or rule.is_given)
    rows = _spellings(embedding, words, folds_case)
    rows[UNKNOWN] = len(embedding.words)
    ids = {spelling: index for index, spelling in enumerate(rows)}

    tokenizer = Tokenizer(models.WordLevel(ids, unk_token=UNKNOWN))
    tokenizer.normalizer = _normalizer(rule, folds_case)
    tokenizer.pre_tokenizer = _splitter(rule, rows)
    zeros = np.zeros((1, embedding.dim), np.float32)
    return PretrainedTokenizer(tokenizer.to_str(), np.array(list(rows.values())), zeros, ids[UNKNOWN])


def _spellings(embedding: Embedding, words: list[str], folds_case: bool) -> dict[str, int]:
    """The row of each. A tokenizer looks a word up only once, so the other cases of a word are listed too."""
    spellings = list(words)
    for word in words:
        key = embedding.words.key(word)
        spellings.append(key)
        if not folds_case:
            spellings += [standard(word), *_capitalised(key, embedding.rule.language)]
    spellings = list(dict.fromkeys(spellings))
    rows = embedding.rows(spellings).tolist()
    return {spelling: row for spelling, row in zip(spellings, rows, strict=True) if row >= 0}


def _capitalised(word: str, language: str) -> list[str]:
    dotted = word.replace("i", "\u0130") if language in DOTLESS_I else word
    return [dotted[:1].upper() + word[1:], word.title(), dotted.upper()]


def _normalizer(rule: TokenRule, folds_case: bool) -> Any:
    """As `standard` and `lower_case`."""
    from tokenizers import Regex
    from tokenizers.normalizers import NFC, Lowercase, Replace, Sequence

    steps: list[Any] = []
    if rule.is_pattern:  # it has to see the apostrophes as they were written
        steps = [Replace(Regex(f"[{INVISIBLE}]"), ""), NFC()]
    elif rule.tokens == WORDS:
        steps = [Replace(variant, usual) for variant, usual in REPLACEMENTS.items()]
        last_non_joiner = Regex(r"(?<=[\p{L}\p{M}])\x{200c}+(?![\p{L}\p{N}\p{M}])")
        steps += [Replace(last_non_joiner, ""), Replace(Regex(r"(?<=[^\s`])`(?=\w)"), "'"), NFC()]
    if folds_case:
        if rule.language in DOTLESS_I:
            steps.append(Replace("I", "\u0131"))
        final_sigma = Replace(Regex(r"(?<=[\p{L}\p{M}])\x{3a3}(?!\p{L})"), "\u03c2")
        steps += [final_sigma, Lowercase(), Replace(Regex("i\u0307+"), "i"), NFC()]
    return Sequence(steps)


def _splitter(rule: TokenRule, spellings: Iterable[str]) -> Any:
    from tokenizers import Regex
    from tokenizers.pre_tokenizers import Sequence, Split, WhitespaceSplit

    def matches(pattern: str) -> Any:
        return Split(Regex(pattern), "removed", invert=True)

    if rule.is_verbatim:
        return WhitespaceSplit()
    if rule.tokens == WORDS:
        return matches(_word_pattern(rule, spellings))
    try:
        return Sequence(
            [matches(r"[^\r\n]+"), matches(rule.tokens if rule.keep_case else f"(?i){rule.tokens}")]
        )
    except Exception as error:  # the library raises nothing more specific
        raise InputError(f"model2vec cannot use --tokens '{rule.tokens}' ({error}). Save as .emb") from None


def _word_pattern(rule: TokenRule, spellings: Iterable[str]) -> str:
    """A known run of non-spaces such as `U.S.`, else a known phrase, else a word without underscores."""
    runs, phrases = [], []
    for spelling in sorted(spellings):
        if spelling.split() != [spelling]:
            continue
        if rule.split(spelling) != [spelling]:
            runs.append(spelling)
        elif "_" in spelling:
            phrases.append(spelling)

    inner = f"[{LETTERS}{MARKS}]"
    underscore, *others = (
        f"(?<=[{link.letters}{MARKS}]){link.characters}(?={link.letters})" for link in links(rule.language)
    )
    goes_on = "|".join([inner, *others])
    word, start, end = (
        pattern.replace("--[", "&&[^")  # the difference of two sets
        for pattern in (f"{LETTERS}(?:{goes_on})*+", f"(?<!{inner}_)", f"(?!{goes_on}|{underscore})")
    )
    choices = []
    if runs:
        choices.append(rf"(?<!\S){_any_of(runs)}(?!\S)")
    if phrases:
        choices.append(f"{start}{_any_of(phrases)}{end}")
    return "|".join([*choices, word])


def _any_of(words: list[str]) -> str:
    """A pattern for these sorted words that tries a shared start only once."""
    start = commonprefix(words)  # noqa: RUF071  (they are not paths)
    if len(words) == 1:
        return re.escape(start)
    ends = [word[len(start) :] for word in words]
    branches = (_any_of(list(alike)) for _, alike in groupby(ends, lambda end: end[:1]))
    return f"{re.escape(start)}(?:{'|'.join(branches)})"
