"""A lesson's slides: its question, its diagram, its predictions, its result, and a question to discuss."""

import base64
import re
from pathlib import Path

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from groundup.publish.cells import output_html, read_notebook
from groundup.publish.tool import ASSETS, built_by

Slide = tuple[str, str]  # a heading, and HTML

BRIEF = 260  # characters. A table of so few has room for letters that the back row can read
SETTINGS = """
extensions = ["sphinx_revealjs"]
revealjs_style_theme = "white"  # some others fetch their fonts
revealjs_static_path = ["static"]
revealjs_css_files = ["slides.css"]
revealjs_script_conf = {"width": 1280, "height": 720, "hash": True, "slideNumber": "c/t", "transition": "none"}
"""


def build_slides(course: Path, stem: str) -> dict[str, bytes]:
    """Have sphinx-revealjs build the slides, and return their files by path."""
    slides = slides_of(course, stem)
    sources: dict[str, str | bytes] = {"conf.py": SETTINGS, "static/slides.css": (ASSETS / "slides.css").read_bytes()}
    sections = []
    for number, (heading, html) in enumerate(slides):
        sources[f"{number}.html"] = html
        rule = ("-" if number else "=") * 2 * len(heading)
        sections.append(f"{heading}\n{rule}\n\n.. raw:: html\n   :file: {number}.html\n")
    sources["index.rst"] = "\n".join(sections)
    return built_by(["sphinx", "-b", "revealjs", "-q", "-W", "-d", "doctrees", ".", "site"], sources)


def slides_of(course: Path, stem: str) -> list[Slide]:
    """The solution notebook is the lesson's source with its output, and holds each slide's words."""
    notebook = read_notebook(course / "solutions" / f"{stem}.ipynb")
    about, cells = notebook.metadata.groundup, notebook.cells
    opening = next(cell.source for cell in cells if "](../notebooks/figures/" in cell.source)
    alt, figure = re.findall(r"!\[(.*)\]\(\.\./(.*)\)", opening)[0]
    picture = base64.b64encode((course / figure).read_bytes()).decode()
    slides = [
        (about.title, _html(f"Lesson {stem[:2]}. You build {about.builds}.")),
        ("The idea", f'<img alt="" src="data:image/svg+xml;base64,{picture}"><p class="remark">{alt}</p>'),
    ]
    for cell in cells:
        if words := about.slides.get(cell.id):
            shown = "".join(output_html(each) for each in cell.outputs if not _is_notice(each))
            if len(re.sub("<[^>]*>", "", shown)) < BRIEF:
                shown = f'<div class="brief">{shown}</div>'
            slides += [("Predict", _html(words.ask))] * bool(words.ask)
            heading = "What happened" if words.ask else "The result"
            slides.append((heading, f'{shown}<div class="remark">{_html(words.tell)}</div>'))
    return [*slides, ("Discuss", _html(about.discuss))]


def _is_notice(output: NotebookNode) -> bool:
    """A label such as "replayed from a recording" is Markdown with no picture."""
    data = output.get("data", {})
    return "text/markdown" in data and "image/svg+xml" not in data


def _html(markdown: str) -> str:
    return str(MarkdownIt().render(markdown))
