"""Markdown of the costs."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import NamedTuple

from interfaces.costs import Cost

GROWTH_RATIO = 10  # of pixels; closer sizes differ by noise and by shape


class Size(NamedTuple):
    width: int
    height: int

    @property
    def pixels(self) -> int:
        return self.width * self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


Cell = Cost | str  # or why there is none
Rows = dict[str, dict[Size, Cell]]


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.{int(seconds < 0.01)}f}"


def megabytes(cost: Cost) -> str:
    return f"{cost.peak_bytes / 1e6:,.0f}"


def print_row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |")


def print_table(heading: str, rows: Rows, sizes: list[Size], show: Callable[[Cost], str]) -> None:
    print_row([heading, *sizes])
    print("|---" * (1 + len(sizes)) + "|")
    for title, row in rows.items():
        print_row([title, *(cell if isinstance(cell, str) else show(cell) for cell in row.values())])
    print(flush=True)


def print_growth(rows: Rows, figures: dict[str, Callable[[Cost], float]]) -> None:
    """The steepest growth of each figure, as a share of that of the pixels."""
    for name, figure in figures.items():
        shares = [
            (figure(larger) / figure(smaller) * small.pixels / large.pixels, title, small, large)
            for title, row in rows.items()
            for (small, smaller), (large, larger) in permutations(row.items(), 2)
            if isinstance(smaller, Cost) and isinstance(larger, Cost)
            if large.pixels >= GROWTH_RATIO * small.pixels and figure(smaller) > 0
        ]
        if shares:
            share, title, small, large = max(shares)
            print(f"- A pixel's {name} at {large} is at most {share:.2f} of that at {small} ({title}).")
    print(flush=True)
