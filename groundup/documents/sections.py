"""Put blocks together as a document: its title, and sections that each know every heading above them."""

from collections.abc import Iterable
from itertools import groupby

from groundup.documents.characters import clean
from groundup.documents.content import Content, Section, TextBlock


def assemble(found: Iterable[TextBlock], title: str = "") -> Content:
    """Without a title, take the opening heading. The text leaves out a heading that repeats the title."""
    blocks = [block._replace(text=text) for block in found if (text := clean(block.text).strip())]
    headings = [block for block in blocks if block.level]
    if headings and not title and _is_title(headings, blocks):
        title = headings[0].text
    if headings and headings[0].text.casefold() == title.casefold() and len(blocks) > 1:
        blocks = [block for block in blocks if block is not headings[0]]
    sections = [
        Section(heading=heading, page=page, text="\n\n".join(text for _, text in run))
        for (heading, page), run in groupby(_placed(blocks), lambda pair: pair[0])
    ]
    return Content(title, "\n\n".join(block.text for block in blocks), sections)


def _is_title(headings: list[TextBlock], blocks: list[TextBlock]) -> bool:
    """One of several equals, such as "United Kingdom" before "United States", names only its own section."""
    first, *others = headings
    if all(other.level > first.level for other in others):
        return first.level == 1 or first is blocks[0]
    return first is blocks[0] and 0 < blocks[1].level <= first.level


def _placed(blocks: list[TextBlock]) -> list[tuple[tuple[str, int | None], str]]:
    """Return each text after its heading path and page. A heading with nothing under it is a text too."""
    path: list[TextBlock] = []
    placed = []
    for block, following in zip(blocks, [*blocks[1:], TextBlock("", level=1)]):
        if block.level:
            path = [heading for heading in path if heading.level < block.level]
        if block.level and not 0 < following.level <= block.level:
            path.append(block)
        else:
            placed.append(((" > ".join(heading.text for heading in path), block.page), block.text))
    return placed
