"""Write a table so that each row can stand alone: every cell filled in, under one row of headings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from groundup.documents.characters import one_line
from groundup.documents.content import MAX_BYTES, SIZE_LIMIT, Unreadable
from groundup.state.text import FIGURE

WIDEST_SPAN = 50  # columns


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1


class Row(NamedTuple):
    number: int
    cells: list[str]
    has_merges: bool


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(one_line(cell).replace('|', '/') for cell in cells)} |"


def table_text(cells: Iterable[Cell], headings: Collection[int] = ()) -> str:
    """Return any titles, then the rows. A rule follows the first row if it is known to hold the headings.

    `headings` has the numbers of the rows that the file marks as such.
    """
    return "\n\n".join(_one_table(rows, headings) for rows in _tables(_filled_in(cells)))


def _filled_in(cells: Iterable[Cell]) -> list[Row]:
    """A merged cell's text is repeated in every place that it covers. Empty rows and columns are dropped."""
    grid: dict[int, dict[int, str]] = defaultdict(dict)
    merged, size = set(), 0
    for cell in cells:
        text, width = one_line(cell.text), min(cell.columns, WIDEST_SPAN)
        if not text:
            continue
        if (size := size + (cell.rows * width - 1) * (len(text) + 10)) > MAX_BYTES:
            raise Unreadable(f"is over {SIZE_LIMIT} once its merged table cells are filled in. Unmerge them.")
        if width > 1:
            merged.add(cell.row)
        for row in range(cell.row, cell.row + cell.rows):
            grid[row] |= dict.fromkeys(range(cell.column, cell.column + width), text)
    columns = sorted({column for row in grid.values() for column in row})
    return [Row(row, [grid[row].get(column, "") for column in columns], row in merged) for row in sorted(grid)]


def _tables(rows: list[Row]) -> Iterator[list[Row]]:
    """A sheet may hold a second table: below some figures come a blank row, any title, new headings, and figures."""
    start = 0
    for place in range(1, len(rows)):
        if rows[place].number > rows[place - 1].number + 1 and _has_figures(rows[place - 1]):
            top, below, *_ = [*(row for row in rows[place : place + 4] if not _is_title(row)), None, None]
            if top and below and _has_figures(below) and not _has_figures(top) and _are_distinct(top):
                yield rows[start:place]
                start = place
    if rows:
        yield rows[start:]


def _one_table(rows: list[Row], headings: Collection[int]) -> str:
    start = next((place for place, row in enumerate(rows) if not _is_title(row)), 0)
    titles = []
    if start and len(set(filter(None, rows[start].cells))) > 1:
        titles, rows = [row.cells[0] for row in rows[:start]], rows[start:]
    marked = next((place for place, row in enumerate(rows) if row.number not in headings), 0)
    if marked < 2 and _is_stacked(rows):
        marked = 2
    lines = [table_row(row.cells) for row in rows]
    if marked:
        names = [", ".join(dict.fromkeys(filter(None, column))) for column in zip(*(r.cells for r in rows[:marked]))]
        lines[:marked] = table_row(names), table_row(["---"] * len(names))
    return "\n\n".join([*titles, "\n".join(lines)])


def _is_title(row: Row) -> bool:
    return bool(row.cells[0]) and set(row.cells) <= {row.cells[0], ""}


def _is_stacked(rows: list[Row]) -> bool:
    """Say whether a table opens with two rows of headings, as in "City" beside "Hotel" over two seasons."""
    if len(rows) < 3 or not rows[0].has_merges:
        return False
    spans_both = any(top and top == below for top, below in zip(rows[0].cells, rows[1].cells))
    return spans_both or (_has_figures(rows[2]) and not _has_figures(rows[1]))


def _has_figures(row: Row) -> bool:
    return any(map(FIGURE.match, row.cells))


def _are_distinct(row: Row) -> bool:
    filled = list(filter(None, row.cells))
    return len(set(filled)) == len(filled)
