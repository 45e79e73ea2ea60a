"""`groundup slides`."""

import argparse
import re
from functools import partial
from pathlib import Path

from groundup.commands import Commands

LESSON = re.compile(r"\d\d?|\d\d_[a-z_]+|.*\.ipynb")


def register(commands: Commands) -> None:
    slides = commands.add_parser(
        "slides", help="make slides for lessons, which need no network", usage="%(prog)s [-h] NN [NN ...] [DIR]"
    )
    slides.add_argument(
        "words",
        metavar="NN",
        nargs="+",
        help="a lesson's number, such as 04. Its deck goes in slides-NN. "
        "A last word DIR names a new folder for the deck, or a folder to put several decks in",
    )
    slides.set_defaults(run=_slides)


def _slides(options: argparse.Namespace) -> int:
    from groundup.publish.folder import export
    from groundup.publish.slides import build_slides
    from groundup.state.paths import course_folder
    from groundup.workspace.outline import find_lesson

    words = list(options.words)
    place = Path(words.pop()) if len(words) > 1 and not LESSON.fullmatch(words[-1]) else None
    decks = {lesson.number: Path(lesson.notebook).stem for lesson in map(find_lesson, words)}
    for number, stem in decks.items():
        folder = place if place and len(decks) == 1 else (place or Path()) / f"slides-{number}"
        page = export(folder, partial(build_slides, course_folder(), stem))
        print(f"Lesson {number}'s slides are ready. Open this file in a browser, and press the space bar:\n  {page}")
    return 0
