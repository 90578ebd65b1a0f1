"""Whether a vocabulary is English, so that English tasks and lexicons may be used on it."""

from collections.abc import Sequence

from ..tokens.rule import TokenRule

ENGLISH = "en"
SAMPLE_WORDS, FEWEST_WORDS = 1000, 30
# Among the most frequent words of nearly any English text, and of no other language's.
COMMON_ENGLISH = frozenset(["the", "and", "that", "with", "this", "from", "you", "have", "which", "they"])


def apparent_language(words: Sequence[str], rule: TokenRule) -> str:
    """The rule's, or else that of the first `words`, which are the most frequent. A few pass as English."""
    if rule.language:
        return rule.language
    sample = [word.lower() for word in words[:SAMPLE_WORDS]]
    # BERT's vocabulary, which static models share, starts with hundreds of single characters.
    longer = [word.lower() for word in words[: 2 * SAMPLE_WORDS] if len(word) > 1]
    if len(sample) < FEWEST_WORDS or len(COMMON_ENGLISH.intersection(longer[:200])) >= 4:
        return ENGLISH  # which spares the second that the model takes to load
    import py3langid

    return str(py3langid.classify(" ".join(sample))[0])
