"""How every form of the leaderboard rounds. The page's scripts show these texts, and round no score."""

from harness.scores import HIGHER, Scale

STORED_DIGITS = 4  # of leaderboard.json


def digits_for(scale: Scale) -> int:
    """A score on a short scale, such as an effect size, gets more."""
    span = abs(scale.best - scale.worst)
    return 1 if span >= 10 else 2 if span >= 2 else 3


def rounded(value: float, digits: int = digits_for(HIGHER)) -> str:
    """By way of the stored value, so that whoever rounds that gets the same."""
    return f"{round(value, STORED_DIGITS):z.{digits}f}"
