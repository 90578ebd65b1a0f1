"""The kernel behind the reader of text vectors."""

import numpy as np

from ..embedding import Array
from ..runtime.jit import kernel

POWERS = 10.0 ** np.arange(-300, 301)
SPACE, TAB, RETURN, NEWLINE, PLUS, COMMA, MINUS, POINT, ZERO, NINE, LETTER_E = b" \t\r\n+,-.09e"


@kernel
def _is_blank(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB) | (byte == RETURN)


@kernel
def parse_lines(text: Array, ends: Array, vectors: Array, word_ends: Array) -> None:
    """Read each line as a word and a full row of finite numbers. Lines end at `ends`.

    `word_ends` gets where each word stops, or -1 for a line that is anything else and needs a closer look.
    """
    for line in range(len(ends)):
        at = ends[line - 1] + 1 if line else 0
        while text[at] != NEWLINE and not _is_blank(text[at]):
            at += 1
        word_end, column, good = at, 0, at > (ends[line - 1] + 1 if line else 0)
        while good:
            while _is_blank(text[at]):
                at += 1
            if text[at] == NEWLINE:
                break
            sign = -1.0 if text[at] == MINUS else 1.0
            at += text[at] == MINUS or text[at] == PLUS
            digits = count = exponent = 0
            while ZERO <= text[at] <= NINE:
                digits = 10 * digits + text[at] - ZERO
                count += 1
                at += 1
            good = count < 18
            if text[at] == POINT:
                at += 1
                while ZERO <= text[at] <= NINE:
                    if digits < 10**17:
                        digits = 10 * digits + text[at] - ZERO
                        exponent -= 1
                    count += 1
                    at += 1
            if text[at] | 32 == LETTER_E:
                direction = -1 if text[at + 1] == MINUS else 1
                at += 1 + (text[at + 1] == MINUS or text[at + 1] == PLUS)
                good &= ZERO <= text[at] <= NINE
                power = 0
                while ZERO <= text[at] <= NINE and power < 1000:
                    power = 10 * power + text[at] - ZERO
                    at += 1
                exponent += direction * power
            good &= count > 0 and abs(exponent) <= 300 and column < vectors.shape[1]
            good &= text[at] == NEWLINE or _is_blank(text[at])
            if good:
                vectors[line, column] = sign * digits * POWERS[300 + exponent]
                good = abs(vectors[line, column]) < np.inf
                column += 1
        word_ends[line] = word_end if good and column == vectors.shape[1] else -1
