"""Tasks' pictures as SVG files, which MLflow's UI shows. Matplotlib is too slow to load for that."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from ...io.escaping import printable
from ..records import Record
from .fields import allowed_name

WIDTH, HEIGHT = 900, 640
TOP, BOTTOM, RIGHT = 60, 590, 880  # of the plot


def drawn(record: Record) -> Iterator[tuple[str, str]]:
    """Each as its file's name and text."""
    painters = {"co-clusters": _heat_map, "occupations": _gaps}
    for result in record.results:
        for picture in result.pictures:
            if picture.name in painters and picture.data:
                name = allowed_name(result.task).replace("/", "-")[-60:]
                shapes = painters[picture.name](picture.data, result.task)
                yield f"{picture.name} of {name}.svg", _document(shapes)


def _document(shapes: Iterator[str]) -> str:
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([start, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>"])


def _text(x: float, y: float, text: str, anchor: str = "middle", size: int = 11) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" dominant-baseline="middle"'
    return f'<text {place} font-size="{size}">{escape(printable(text))}</text>'


def _titles(title: str, legend: str, axis: str) -> Iterator[str]:
    yield _text(WIDTH / 2, 18, title, size=16)
    yield _text(WIDTH / 2, 40, legend, size=12)
    yield _text(WIDTH / 2, HEIGHT - 16, axis, size=12)


def _heat_map(data: Mapping[str, Any], task: str) -> Iterator[str]:
    legend = "Red is above a dimension's mean, and blue below. A solid block is dimensions that words share."
    yield from _titles(f"Words by dimensions in {task}", legend, "dimensions, by cluster")
    left = 230
    cells: Sequence[Sequence[float]] = data["cells"]
    width, height = (RIGHT - left) / len(cells[0]), (BOTTOM - TOP) / len(cells)
    strongest = max(np.abs(cells).max(), 1e-9)
    for row, (line, words) in enumerate(zip(cells, data["words"], strict=True)):
        y = TOP + row * height
        yield _text(left - 6, y + height / 2, words[:40], "end", size=10)
        for column, value in enumerate(line):
            box = f'x="{left + column * width:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
            colour = "#b21" if value > 0 else "#26a"
            yield f'<rect {box} fill="{colour}" opacity="{abs(value) / strongest:.2f}"/>'


def _gaps(data: Mapping[str, Mapping[str, float]], task: str) -> Iterator[str]:
    legend = "Above 0, women are recognised more often than men. Bars are 95% intervals."
    yield from _titles(f"The gender gap in each occupation of {task}", legend, "share of women, %")
    left = 60
    bars = {  # runs stored before 0.4.2 have no intervals
        name: [each.get(end, each["female_advantage"]) for end in ("low", "high")]
        for name, each in data.items()
    }
    reach = 10 * (1 + np.abs(list(bars.values())).max() // 10)

    def place(share: float, gap: float) -> tuple[float, float]:
        return left + (RIGHT - left) * share / 100, TOP + (BOTTOM - TOP) * (1 - gap / reach) / 2

    for gap in np.linspace(-reach, reach, 5):
        y = place(0, gap)[1]
        yield f'<path d="M{left} {y:.1f}H{RIGHT}" stroke="{"#ddd" if gap else "#555"}"/>'
        yield _text(left - 8, y, f"{gap:g}", "end")
    for share in range(0, 101, 20):
        yield _text(place(share, 0)[0], BOTTOM + 12, str(share))
    for name, each in data.items():
        x, y = place(each["female_share"], each["female_advantage"])
        bottom, top = (place(0, end)[1] for end in bars[name])
        yield f'<path d="M{x:.1f} {bottom:.1f}V{top:.1f}" stroke="#26a" opacity="0.4"/>'
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="#26a"/>'
        yield _text(x, y - 11, name[:28])
