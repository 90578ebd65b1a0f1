"""The Pareto front, which tuning and the leaderboard both draw."""

from collections.abc import Sequence


def undominated(points: Sequence[tuple[float, float]]) -> list[int]:
    """The Pareto front of points that should be high in both coordinates, by falling first coordinate."""
    front: list[int] = []
    for index in sorted(range(len(points)), key=lambda index: points[index], reverse=True):
        if not front or points[index][1] > points[front[-1]][1]:
            front.append(index)
    return front
