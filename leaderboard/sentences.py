"""What the page, the Markdown and the LaTeX say in words."""

from collections.abc import Sequence

from harness.results.boards import Board

from .rounding import rounded
from .standing import Ranking, Standing

NAMED_TIES = 3
RULE = (
    "Each ranked score becomes 0 to 100 points, more being better. A family is the mean of its datasets, and "
    "overall is the mean of the families. Quality is the mean of similarity, analogy, classification and "
    "categorization. A score that is undefined for a method is left out, and two rows are compared on the "
    "families that both have. Intervals are 95%, over items, paired across rows, and over seeds."
)
SPREAD = "± is half the width of the 95% interval."
TOY = (
    "This board is a toy. The starter's text and datasets are small enough to run in a minute, "
    "and too small to judge a method by."
)
MARKS = {
    "tuned": "harness tune chose its parameters, so it has had more effort than an untuned row.",
    "floor": "Random vectors, which show what a score gives for nothing.",
    "incomplete": "It lacks a ranked task that other rows have, so it has no rank.",
    "another vocabulary": "Its words are not the board's, so it has no rank. "
    "To rank it, give all rows the same --vocabulary: common, or a file of words.",
    "another copy of a dataset": "It was scored on a copy of a dataset that differs from the board's, "
    "so it has no rank.",
    "made by earlier code": "Its method has changed since it ran, so it has no rank.",
    "scored under earlier rules": "A task has changed since it was scored, so it has no rank.",
    "no ranked score": "None of its scores is a ranked one.",
}


def verdict(ranking: Ranking) -> str:
    """What leads, what cannot be told from it, and on what text."""
    if ranking.board.earlier:
        return "These runs were scored under earlier rules. “harness rescore” brings them into the ranking."
    where = _where(ranking.board)
    ranked = [each for each in ranking.standings if each.rank]
    if not ranked:
        return f"{where}, no row has a ranked score yet."
    leader = ranked[0]
    points = f"{rounded(leader.families['overall'].value)} points"
    if len(ranked) == 1:
        return f"{where}, {leader.row.label} has {points}, and no other row is ranked yet."
    first = f"{where}, {leader.row.label} comes first with {points}"
    if not leader.tied_with:
        answer = f"{first}, and leads every other row by more than the noise."
    else:
        answer = f"{first}, but cannot be told apart from {_listed(leader.tied_with)}."
    return answer + _why_not_the_most_points(ranked)


def _why_not_the_most_points(ranked: Sequence[Standing]) -> str:
    """A row that lacks a hard family can have the highest mean without being ahead."""
    leader, highest = ranked[0], max(ranked, key=lambda each: each.families["overall"].value)
    if not (unshared := sorted(leader.draws.keys() ^ highest.draws.keys())):
        return ""
    return (
        f" {highest.row.label} has a higher mean, but the two are compared without {' and '.join(unshared)}, "
        "which only one of them has."
    )


def _where(board: Board) -> str:
    if not board.reference.trained:
        return "Among the outside vectors"
    return "On the starter's text" if board.input_name == "starter" else f"On {board.input_name}"


def _listed(standings: Sequence[Standing]) -> str:
    names = [each.row.label for each in standings]
    if len(names) > NAMED_TIES + 1:
        names[NAMED_TIES:] = [f"{len(names) - NAMED_TIES} more rows"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def basis(ranking: Ranking) -> str:
    """How much text and how many seeds the ranking rests on."""
    reference = ranking.board.reference
    sentences = [f"The corpus has {reference.tokens:,} tokens."] if reference.tokens else []
    if ranked := [each.row for each in ranking.standings if each.rank]:
        sentences.append(f"The ranked rows share {reference.live_words:,} words.")
    seeds = {len(row.seeds) for row in ranked}
    if 1 in seeds:
        which = "Every row has" if len(seeds) == 1 else "Some rows have"
        sentences.append(f"{which} one seed, which leaves the noise between seeds out of the intervals.")
    if 2 in seeds:
        sentences.append("Two seeds that disagree give a very wide interval, which a third would narrow.")
    return " ".join(sentences)


def seeds_left_out(standing: Standing, board: Board) -> str:
    if not (seeds := standing.row.seeds_left_out):
        return ""
    listed = ", ".join(map(str, seeds))
    command = board.command(standing.row, seeds)
    return f"Seeds that lack some of its tasks are left out: {listed}. To pool them: {command}"
