"""What the lessons' sources add to other pages: the README's table, the teacher's notes and the glossary."""

import re
from pathlib import Path

from groundup.authoring.guidance import about
from groundup.state.errors import GroundupError

FOR_OTHER_PAGES = re.compile(r"^```(teacher|glossary)\n(.*?)^```\n?", re.DOTALL | re.MULTILINE)
GENERATED = re.compile(r"(<!-- From the lessons, by `groundup build` -->\n).*?(\n<!-- End -->)", re.DOTALL)


def listings(root: Path, lessons: list[Path]) -> dict[Path, str]:
    """Return each page as it should be."""
    pages = {root / "README.md": _table(lessons), root / "docs" / "teaching.md": "\n\n".join(map(_notes, lessons))}
    return {page: _filled(page, text) for page, text in pages.items() if page.exists()}


def with_terms(page: Path, lessons: list[Path]) -> str:
    """Return a page's source. If it is the glossary's, every lesson's terms follow it."""
    entries = [
        f"{line} [Lesson {lesson.name[:2]}]({lesson.stem}.ipynb)"
        for lesson in (lessons if page.stem == "glossary" else [])
        for line in _block(lesson, "glossary").splitlines()
    ]
    entries.sort(key=lambda entry: entry.partition(".**")[0].lower())
    return "\n\n".join([page.read_text(encoding="utf-8").rstrip(), *entries])


def _filled(page: Path, text: str) -> str:
    return GENERATED.sub(lambda found: f"{found[1]}\n{text}\n{found[2]}", page.read_text(encoding="utf-8"))


def _table(lessons: list[Path]) -> str:
    rows = [
        "| [{}](solutions/{}.ipynb) | {title} | {builds} | {minutes} |".format(each.name[:2], each.stem, **about(each))
        for each in lessons
    ]
    return "\n".join(["| | Question | You build | Minutes |", "|---|---|---|---|", *rows])


def _notes(lesson: Path) -> str:
    facts, (notes, cue, answer) = about(lesson), _block(lesson, "teacher").partition("Listen for:")
    if not (cue and notes.startswith("**Aim.**") and "**Stumbles.**" in notes):
        raise GroundupError(f"{lesson.name} needs a teacher block, with **Aim.**, **Stumbles.** and then Listen for:")
    return f"### {lesson.name[:2]} {facts['title']}\n\n{notes}**Discuss.** {facts['discuss']}\n{cue}{answer}"


def _block(lesson: Path, kind: str) -> str:
    return dict(FOR_OTHER_PAGES.findall(lesson.read_text(encoding="utf-8"))).get(kind, "").strip()
