"""Which words a score is tested on, and which it may fit itself to. The same for every row."""

from harness.lexicons import concepts


def is_tested(word: str, validation: bool) -> bool:
    if validation:
        return concepts.is_validation(word)
    return concepts.is_held_out(word)


def is_shown(word: str, validation: bool) -> bool:
    return concepts.may_teach(word, "validation" if validation else True)
