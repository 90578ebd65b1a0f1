"""The parameters of every method that uses character n-grams."""

from typing import Self

from pydantic import Field, model_validator

from harness.method import Method


class UsesNgrams(Method):
    min_n: int = Field(3, ge=1, le=20)
    """The characters of the shortest n-gram. The start and the end of a word count as one each."""
    max_n: int = Field(6, ge=1, le=20)
    """Those of the longest."""

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if self.min_n > self.max_n:
            raise ValueError(f"min_n={self.min_n} is above max_n={self.max_n}")
        return self
