"""Read a CSV file as a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import clevercsv
from clevercsv.dialect import SimpleDialect

from groundup.documents.characters import text_of
from groundup.documents.content import Content, TextBlock, Unreadable
from groundup.documents.sections import assemble
from groundup.documents.tables import Cell, table_text
from groundup.state.text import FIGURE

SEPARATORS = [",", ";", "\t", "|"]
SAMPLE = 30_000  # characters that the dialect is judged by
SAVE_AGAIN = "Mend that line, or open the file in a spreadsheet program, check it, and save it as .xlsx."


def read(data: bytes) -> Content:
    text = re.sub(r"\Asep=.\n", "", text_of(data))  # a hint for Excel, and no part of the table
    sample = text if len(text) <= SAMPLE else text[:SAMPLE].rpartition("\n")[0]
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) or SimpleDialect(",", '"', "")
    opens_and_never_closes = re.search(r'(?m)(^|[,;\t|]) *"[^"\n]*$', sample)
    has_stray_quotes = opens_and_never_closes and not dialect.quotechar
    rows = rows_of(text, dialect.delimiter or "\0", csv.QUOTE_NONE if has_stray_quotes else csv.QUOTE_MINIMAL)
    for table in _tables(rows):
        _check_widths(table)
    cells = (Cell(r, c, cell) for r, row in enumerate(rows.values()) for c, cell in enumerate(row))
    return assemble([TextBlock(table_text(cells))])


def rows_of(text: str, separator: str, quoting: int = csv.QUOTE_MINIMAL) -> dict[int, list[str]]:
    """Return each row by the line that it starts on. Without `strict`, an open quote would swallow the rows below."""
    lines = (re.sub(f'" +(?={re.escape(separator)}|$)', '"', line) for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    rows, line = {}, 1
    try:
        for row in reader:
            rows[line], line = row, reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise Unreadable(
                f"has a cell on line {line} of over {csv.field_size_limit():,} characters, or a double quote "
                f"that is never closed. {SAVE_AGAIN}"
            ) from None
        raise Unreadable(
            f"has a double quote on line {line} that is not closed, or has more text after it in its cell. {SAVE_AGAIN}"
        ) from None
    return rows


def _tables(rows: dict[int, list[str]]) -> Iterator[dict[int, list[str]]]:
    """After a blank line, a row with no figure in it may head another table, of another width."""
    table: dict[int, list[str]] = {}
    follows_a_blank = False
    for line, row in rows.items():
        if follows_a_blank and row and not _has_figures(row):
            yield table
            table = {}
        table[line], follows_a_blank = row, not row
    yield table


def _has_figures(row: list[str]) -> bool:
    return any(re.fullmatch(r"[\W\d]+", cell) and FIGURE.match(cell) for cell in row)


def _check_widths(rows: dict[int, list[str]]) -> None:
    """A separator inside a cell, as in an unquoted 1,200, would move figures under the wrong headings."""
    wide = [row for row in rows.values() if len(row) > 1]
    if not wide:
        return
    usual = Counter(map(len, wide)).most_common(1)[0][0]
    first_usual = next(place for place, row in enumerate(wide) if len(row) == usual)
    # Narrower rows may be notes above the headings. If figures come straight after them, they were the headings.
    is_data = first_usual > 0 and _has_figures(wide[first_usual])
    width = max(map(len, wide[: first_usual if is_data else first_usual + 1]))
    for line, row in rows.items():
        if "".join(row[width:]).strip():
            raise Unreadable(
                f"has {len(row)} cells on line {line}, under {width} headings. "
                f"A cell that holds the separator needs double quotes around it. {SAVE_AGAIN}"
            )
