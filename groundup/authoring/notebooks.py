"""Expand one lesson's source into its exercise notebook, its solution notebook and its diagrams."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import frontmatter
import jupytext
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from groundup.authoring.diagrams import draw_diagram
from groundup.authoring.guidance import about, navigation, next_step, quiz
from groundup.authoring.line_width import WIDTH_IN_PROSE, fit
from groundup.authoring.listings import FOR_OTHER_PAGES
from groundup.authoring.markers import module_source, source_of, stub_of
from groundup.checks.catalog import find_exercise
from groundup.state.errors import GroundupError
from groundup.views.display import as_entities

MARKER = re.compile(r"# (exercise|given|shown): (\w+(?:, \w+)*)")
DIAGRAM = re.compile(r"^```diagram\n(.*?)^```", re.DOTALL | re.MULTILINE)
QUIZ = re.compile(r"^```quiz\n(.*?)^```", re.DOTALL | re.MULTILINE)
SLIDE = re.compile(r"^```slide\n(?:ask: (.+)\n)?tell: (.+)\n```\n\n```python", re.MULTILINE)
QUESTION = re.compile(r"^question = .*", re.MULTILINE)
CHAT_BOX = re.compile(r"^chat_box\(([\w.]+),", re.MULTILINE)
CHALLENGE = "# One answer to the challenge"
IN_THE_BOX = "Each of these replays if you copy it exactly, as your first question after running the cell:"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class Expanded(NamedTuple):
    exercise: NotebookNode
    solution: NotebookNode  # not yet run
    figures: dict[str, str]  # SVG by file name
    further: list[NotebookNode]  # cells that ask the further questions. They are run to be recorded, and not kept


def expand(lesson: Path) -> Expanded:
    figures: dict[str, str] = {}
    slides: list[dict[str, str]] = []

    def figure(match: re.Match[str]) -> str:
        name = f"{lesson.name[:2]}_{len(figures) + 1}.svg"
        alt, figures[name] = draw_diagram(match[1])
        return f"![{as_entities(alt)}](../notebooks/figures/{name})"

    def slide(match: re.Match[str]) -> str:
        slides.append({"ask": match[1] or "", "tell": match[2]})
        return f"```python slide={len(slides) - 1}"

    text = FOR_OTHER_PAGES.sub("", frontmatter.loads(lesson.read_text(encoding="utf-8")).content).strip()
    text = SLIDE.sub(slide, DIAGRAM.sub(figure, text))
    if "```slide" in text:
        raise GroundupError(
            f"In {lesson.name}, a slide block needs `tell:`, after any `ask:`, and then a python block."
        )
    cells = jupytext.reads(QUIZ.sub(lambda match: quiz(match[1]), text), fmt="md").cells
    if any(cell.cell_type == "code" and re.search(r"^\s*[%!]", cell.source, re.MULTILINE) for cell in cells):
        raise GroundupError(f"{lesson.name} uses a magic or a shell command. nbval can pass such a cell when it fails.")
    links = navigation(lesson)
    cells = [new_markdown_cell(links), *cells, new_markdown_cell(f"{next_step(lesson)}\n\n{links}")]
    further = [_asking(cell, question) for cell in cells for question in cell.metadata.get("more", [])]
    exercise, solution = _notebook(cells, solved=False), _notebook(cells, solved=True)
    exercise.metadata.groundup = about(lesson)
    shown = {cell.id: slides[cell.metadata.pop("slide")] for cell in solution.cells if "slide" in cell.metadata}
    solution.metadata.groundup = about(lesson) | {"slides": shown}
    return Expanded(exercise, solution, figures, further)


def expand_page(source: str) -> NotebookNode:
    """Return a notebook that is not a lesson, such as the glossary."""
    return _notebook(jupytext.reads(source, fmt="md").cells, solved=False)


def _asking(cell: NotebookNode, question: str) -> NotebookNode:
    if box := CHAT_BOX.search(cell.source):  # it is typed into the box, and so follows what the cell has asked
        return new_code_cell(f"{cell.source}\n{box[1]}({json.dumps(question)})")
    if not QUESTION.search(cell.source):
        raise GroundupError(f"A cell with more= needs a line that begins `question = `:\n{cell.source}")
    return new_code_cell(QUESTION.sub(lambda _: f"question = {json.dumps(question)}", cell.source))


def _notebook(cells: list[NotebookNode], solved: bool) -> NotebookNode:
    expanded = list[NotebookNode]()
    for cell in cells:
        first, *rest = _expand_cell(cell, solved)
        if solved and "slide" in cell.metadata:
            first.metadata.slide = cell.metadata.slide
        expanded += [first, *rest]
    for number, cell in enumerate(expanded):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.source = fit(cell.source)
    return new_notebook(cells=expanded, metadata=from_dict(METADATA))


def _expand_cell(cell: NotebookNode, solved: bool) -> list[NotebookNode]:
    if cell.cell_type != "code":
        return [new_markdown_cell(re.sub(r"(?m)^</details>$", "</details><br>", cell.source.strip()))]
    if cell.source.startswith(CHALLENGE):
        return [
            new_code_cell(cell.source if solved else "# Try the challenge here. The solution notebook has one answer.")
        ]
    marker = MARKER.fullmatch(cell.source.strip())
    if more := cell.metadata.get("more"):
        listed = "".join(f"\n- `{question}`" for question in more)
        note = IN_THE_BOX if CHAT_BOX.search(cell.source) else "These questions replay too, if you copy them exactly:"
        return [new_code_cell(cell.source), new_markdown_cell(f"{note}\n{listed}")]
    if marker is None:
        return [new_code_cell(cell.source)]
    kind, names = marker[1], marker[2].split(", ")
    if kind == "shown" and (whole := module_source(marker[2])):
        code = f"You need not read it to go on.\n\n```python\n{fit(whole, WIDTH_IN_PROSE)}\n```"
        return [new_markdown_cell(f"<details><summary>The code that does this</summary>\n\n{code}\n\n</details><br>")]
    source = "\n\n\n".join(map(source_of, names))
    if kind == "shown":
        return [new_markdown_cell(f"```python\n{fit(source, WIDTH_IN_PROSE)}\n```")]
    if kind == "given":
        return [new_code_cell(source)]
    exercise = find_exercise(marker[2])
    name = exercise.name
    if solved:
        return [new_code_cell(source), new_code_cell(f"check({name}, save=False)")]
    options = ", optional=True" if exercise.optional else ""
    return [new_code_cell(stub_of(name)), new_code_cell(f"check({name}{options})")]
