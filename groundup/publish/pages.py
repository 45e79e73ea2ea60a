"""Turn the course's notebooks into the Markdown pages of the site."""

import base64
import posixpath
import re
from collections.abc import Collection
from itertools import groupby
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from groundup.checks.catalog import lesson_files
from groundup.publish.cells import output_html, read_notebook, still_prose
from groundup.publish.lite import address_of
from groundup.state.errors import GroundupError
from groundup.state.paths import FIRST_LESSON

PAGE_LINK = re.compile(r"\[(?P<text>[^\]]+)\]\((?P<stem>[\w./-]+)\.(?P<suffix>ipynb|md)(?P<anchor>#[\w-]+)?\)")
NAVIGATION = re.compile(r"(?m)^(\[←.* · )?\[Contents\]\(.*$")  # the site has its own
DIAGRAM = re.compile(r"(?m)^!\[.*\]\(.*\.svg\)$")
SOLUTION_CHECK = re.compile(r"check\((\w+), save=False\)")
FOLD = '<details class="example" markdown="1"><summary>Solution: {}</summary>'
STANDS_FOR = {"notebooks/contents": "index", "notebooks/choose_a_model": "provider_setup"}
HOME = """\
# Groundup

Build, from nothing, an agent that answers questions from documents: it searches, calculates, checks its work, learns
from its mistakes, and says so when there is no answer. You need Python's lists, dicts and functions, and no API key.

{picture}

{start}[Read the first lesson]({first}){{ .md-button }}

These pages are the finished lessons, with the output of every cell. Each solution is folded, so you can try it
first. {doing}
"""
BY_INSTALLING = "get a copy of the course, and run `python start.py` in it."
READ_ONLY = f"To run the code and have your answers checked, {BY_INSTALLING}"
IN_BROWSER = (
    "The core's exercises run in this browser, with nothing to install, and your work is kept in it. For the other "
    f"lessons, and to put questions of your own to the model, {BY_INSTALLING}"
)
NEEDS_INSTALL = f"**This lesson needs the installed course.** To do its exercises, {BY_INSTALLING}"


def course_pages(course: Path, with_exercises: bool = False) -> tuple[dict[str, str], list[Any]]:
    """Return each page by its path, and the menu. The paths mirror the course's, so its links still hold."""
    notebooks = {path.stem: read_notebook(path) for path in lesson_files(course / "solutions", ".ipynb")}
    if not notebooks:
        raise GroundupError(f"There are no solutions in {course}. Download or install the course again.")
    pages = {
        f"solutions/{stem}.md": _lesson(course, stem, notebook, with_exercises) for stem, notebook in notebooks.items()
    }
    first, opening = next(iter(pages.items()))
    picture = "".join(DIAGRAM.findall(opening)[:1]).replace("](../", "](")
    start, doing = (_button("Start in your browser", FIRST_LESSON), IN_BROWSER) if with_exercises else ("", READ_ONLY)
    home, menu = HOME.format(picture=picture, start=start, first=first, doing=doing), list[Any](["index.md"])
    for part, group in groupby(notebooks, key=lambda stem: notebooks[stem].metadata.groundup.part):
        stems = list(group)
        menu.append({part: [f"solutions/{stem}.md" for stem in stems]})
        home += f"\n## {part}\n\n" + "".join(
            _entry(stem, notebooks[stem].metadata.groundup, with_exercises) for stem in stems
        )
    glossary = "\n\n".join(cell.source for cell in read_notebook(course / "notebooks" / "glossary.ipynb").cells)
    others = {
        "notebooks/glossary.md": NAVIGATION.sub("", re.sub(r"\]\((\d\d_)", r"](../solutions/\1", glossary)),
        "provider_setup.md": (course / "provider_setup.md").read_text(encoding="utf-8"),
    }
    pages |= {"index.md": home, **others}
    return {name: _relinked(page, posixpath.dirname(name), pages) for name, page in pages.items()}, [*menu, *others]


def _button(words: str, notebook: str, top: str = "") -> str:
    address = f"{top}{address_of(notebook)}"
    return f'<a class="md-button md-button--primary in-browser" href="{address}">{words}</a> '


def _entry(stem: str, about: NotebookNode, with_exercises: bool) -> str:
    needs = " · needs the installed course" * (with_exercises and not about.get("browser"))
    link = f"[{stem[:2]} {about.title}](solutions/{stem}.md)"
    return f"**{link}** · {about.minutes} minutes{needs}<br>\nYou build {about.builds}. Topics: {about.topics}.\n\n"


def _relinked(page: str, folder: str, names: Collection[str]) -> str:
    """Point links at pages in place of notebooks. A file that the site lacks is named, and not linked."""

    def relink(link: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(folder, link["stem"]))
        if (target := f"{STANDS_FOR.get(path, path)}.md") in names:
            return f"[{link['text']}]({posixpath.relpath(target, folder or '.')}{link['anchor'] or ''})"
        file = f"{path}.{link['suffix']}"
        return f"the course's `{file}`" if link["text"] in file else f"{link['text']} (in the course's `{file}`)"

    return PAGE_LINK.sub(relink, page)


def _lesson(course: Path, stem: str, solution: NotebookNode, with_exercises: bool) -> str:
    """A lesson's two notebooks match cell for cell, so an exercise's stub is at its solution's place."""
    stubs, cells, parts = read_notebook(course / "notebooks" / f"{stem}.ipynb").cells, solution.cells, []
    for stub, cell, following in zip(stubs, cells, [*(cell.source for cell in cells[1:]), ""]):
        if cell.cell_type != "code":
            parts.append(_prose(cell.source))
        elif check := SOLUTION_CHECK.fullmatch(following):
            parts += [_code(stub), FOLD.format(check[1]), _code(cell), "</details>"]
        elif SOLUTION_CHECK.fullmatch(cell.source):
            continue
        elif stub.source != cell.source:
            parts += [FOLD.format("the challenge"), _code(cell), "</details>"]
        else:
            parts.append(_code(cell))
    # From a page on disk, a browser would show a linked file as text. It does save one that the link itself holds.
    data = base64.b64encode((course / "notebooks" / f"{stem}.ipynb").read_bytes()).decode()
    download = f'<a href="data:application/json;base64,{data}" download="{stem}.ipynb">Download the notebook</a>'
    if with_exercises:
        button = _button("Do the exercises in your browser", f"notebooks/{stem}.ipynb", top="../")
        download += f"\n\n{button if solution.metadata.groundup.get('browser') else NEEDS_INSTALL}"
    return re.sub(r"(?m)^\*\d+ minutes.*", rf"\g<0> · {download}", "\n\n".join(parts).strip(), count=1) + "\n"


def _prose(source: str) -> str:
    """Unlike Jupyter, Python-Markdown reads Markdown inside a tag only when it is told to."""
    source = NAVIGATION.sub("", still_prose(source))
    return source.replace("<details>", '<details markdown="1">').replace("</details><br>", "</details>")


def _code(cell: NotebookNode) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", cell.source))])
    code = f"{fence}python\n{cell.source}\n{fence}"
    if not cell.outputs:
        return code
    html = f'<figure class="output">{"".join(map(output_html, cell.outputs))}</figure>'
    # Written as entities, these cannot be taken for the start of a fence, an indent or a link.
    return code + "\n\n" + re.sub(r"[\n\t\]]", lambda match: f"&#{ord(match[0])};", html)
