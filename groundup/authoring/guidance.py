"""What the build adds around a lesson: its links, its closing questions and the next step."""

import random
import re
from pathlib import Path
from typing import Any

import frontmatter
from markdown_it import MarkdownIt

from groundup.checks.catalog import lesson_files
from groundup.state.errors import GroundupError

FACTS = ("part", "builds", "topics", "discuss")
CHOICE = re.compile(r"([-+]) (.+) :: (.+)")


def about(lesson: Path) -> dict[str, Any]:
    """Return a lesson's front matter, with the title and the time that its text begins with."""
    source = frontmatter.loads(lesson.read_text(encoding="utf-8"))
    opening = re.match(r"# \d\d (.+)\n\n\*(\d+) minutes", source.content)
    if not opening or set(source.keys()) - {"browser"} != set(FACTS):
        raise GroundupError(
            f"{lesson.name} must begin with front matter that gives {', '.join(FACTS)}, then its title, then its time."
        )
    return {"title": opening[1], "minutes": int(opening[2]), **source.metadata}


def navigation(lesson: Path) -> str:
    before, after = _neighbours(lesson)
    links = ["[Contents](../notebooks/contents.ipynb)"]
    if before:
        links.insert(0, f"[← {before.name[:2]} {about(before)['title']}]({before.stem}.ipynb)")
    if after:
        links.append(f"[{after.name[:2]} {about(after)['title']} →]({after.stem}.ipynb)")
    return " · ".join(links)


def next_step(lesson: Path) -> str:
    text = f"## Next step\n\nOne question to take with you. {about(lesson)['discuss']}\n\n"
    if (after := _neighbours(lesson)[1]) is None:
        return f"{text}This is the last lesson. The contents page shows any others that you have left for later."
    facts = about(after)
    return f"{text}Lesson {after.name[:2]} takes about {facts['minutes']} minutes. You build {facts['builds']}."


def quiz(source: str) -> str:
    """Return a question whose choices each unfold to say whether they are right, and why. That needs no kernel."""
    question, *lines = source.strip().splitlines()
    choices = [found for line in lines if (found := CHOICE.fullmatch(line))]
    if len(choices) < max(len(lines), 2) or [choice[1] for choice in choices].count("+") != 1:
        raise GroundupError(f"After this question, write one `+ right :: why` and some `- wrong :: why`: {question}")
    random.Random(question).shuffle(choices)  # an author tends to put the right one in the middle
    inline = MarkdownIt().renderInline
    folds = [
        f'<details class="choice"><summary>{inline(answer)}</summary><blockquote>'
        f"<b>{'✓ Right.' if sign == '+' else '✗ Not quite.'}</b> {inline(why)}</blockquote></details>"
        for sign, answer, why in (choice.groups() for choice in choices)
    ]
    return f"**{question}**\n\n" + "\n".join(folds)


def _neighbours(lesson: Path) -> tuple[Path | None, Path | None]:
    course = [None, *lesson_files(lesson.parent, ".md"), None]
    place = course.index(lesson)
    return course[place - 1], course[place + 1]
