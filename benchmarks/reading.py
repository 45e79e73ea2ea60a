"""Time and memory of reading a file, at two sizes of each format, beside the growth of the file itself.

    python benchmarks/reading.py

The files are synthetic. Each is read once, in a fresh process, after a tiny one has loaded the libraries.
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import docx
import openpyxl
import pptx
from reportlab.pdfgen.canvas import Canvas

from groundup.documents import formats

GROWTH = 4


def sentence(number: int) -> str:
    return f"Rule {number} gives staff {number % 37} days of leave, and {number * 7} dollars for each journey."


def rows(count: int) -> Iterator[list[object]]:
    yield ["Item", "Site", "Owner", "Count", "Weight", "Hours", "Year", "Price"]
    for n in range(count):
        yield [f"Item {n}", f"Site {n % 90}", f"Team {n % 7}", n % 500, n % 83, n % 41, 2000 + n % 27, n / 4]


def write_xlsx(path: Path, count: int) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row in rows(count):
        sheet.append(row)
    for cell in sheet["H"]:
        cell.number_format = "$#,##0.00"
    book.save(path)


def write_csv(path: Path, count: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows(count))


def write_docx(path: Path, count: int) -> None:
    document = docx.Document()
    last = document.add_paragraph()
    for number in range(count):
        last.insert_paragraph_before(sentence(number))
    document.save(str(path))


def write_pptx(path: Path, count: int) -> None:
    deck = pptx.Presentation()
    for number in range(count):
        for box in deck.slides.add_slide(deck.slide_layouts[1]).placeholders:
            box.text = sentence(number)
    deck.save(str(path))


def write_pdf(path: Path, count: int) -> None:
    canvas = Canvas(str(path))
    for page in range(count):
        for line in range(45):
            canvas.drawString(72, 760 - 15 * line, sentence(45 * page + line))
        canvas.showPage()
    canvas.save()


def write_html(path: Path, count: int) -> None:
    body = "".join(f"<p class=a{number % 2}>{sentence(number)}</p>\n" for number in range(count))
    path.write_text(f"<style>.a0 {{ color: gray }}</style>{body}", encoding="utf-8")


FILES: dict[str, tuple[Callable[[Path, int], None], int, str]] = {
    "xlsx": (write_xlsx, 35_000, "rows of 8"),
    "csv": (write_csv, 35_000, "rows of 8"),
    "docx": (write_docx, 40_000, "paragraphs"),
    "pptx": (write_pptx, 800, "slides"),
    "pdf": (write_pdf, 800, "pages"),
    "html": (write_html, 40_000, "paragraphs"),
}


def read(path: Path) -> tuple[float, float]:
    """Return the processor's seconds, and the process's peak in MB, once a file has been read."""
    data, start = path.read_bytes(), time.process_time()
    formats.read(formats.reader_for(path.suffix, data), data)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(suffix: str, count: int, folder: Path) -> list[float]:
    """Each step has a process of its own, since a child begins with its parent's peak."""
    for step in "write", "read":
        command = [sys.executable, __file__, step, str(folder / f"file.{suffix}"), str(count)]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [float(word) for word in output.split()]


def run_step(step: str, path: Path, count: int) -> None:
    tiny = path.with_stem("tiny")
    if step == "write":
        write = FILES[path.suffix[1:]][0]
        write(tiny, 2)
        write(path, count)
    else:
        (_, before), (seconds, after) = read(tiny), read(path)
        print(seconds, after - before)


def main() -> None:
    print(f"| File | Seconds | MB | Time, over a file {GROWTH} times smaller | Memory, likewise |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, (_, count, unit) in FILES.items():
            small, large = (measure(suffix, size, Path(folder)) for size in (count // GROWTH, count))
            ratios = " | ".join(f"{new / max(old, 0.01):.1f}" for old, new in zip(small, large))
            print(f"| .{suffix}, {count:,} {unit} | {large[0]:.1f} | {large[1]:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    run_step(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])) if sys.argv[1:] else main()
