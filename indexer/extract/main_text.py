"""Chooses the lines of a page that are its main text."""

from pagesieve.indexer.extract.outline import Line, Outline
from pagesieve.indexer.extract.roles import Role


def main_lines(outline: Outline) -> list[Line]:
    boxes = outline.boxes
    own = [0] * len(boxes)
    for line in outline.lines:
        own[line.box] += len(line.text) - line.linked
    for box in boxes[:0:-1]:
        own[box.parent] += own[box.index]
    dropped = [False] * len(boxes)
    for box in boxes:
        dropped[box.index] = dropped[box.parent] or (box.role >= Role.EXTRA and own[box.index] < 0.8 * own[0])
    return [line for line in outline.lines if not dropped[line.box]]


def has_links_only(lines: list[Line]) -> bool:
    return sum(len(line.text) - line.linked for line in lines if not line.heading) < 20
