"""Builds a page's outline, and gathers its metadata, from the parser's events."""

import re
from collections.abc import Mapping

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html.file_links import NO_PAGE_STARTS, FileLink, may_lead_to_file
from pagesieve.indexer.extract.html.line_builder import SEAM_MARK, LineBuilder
from pagesieve.indexer.extract.html.menu_skimmer import Event, is_boilerplate
from pagesieve.indexer.extract.html.metadata import Metadata
from pagesieve.indexer.extract.html.outline import Box
from pagesieve.indexer.extract.html.roles import LONGEST_CLASSES, ROLE_BY_TAG, Role, role_of
from pagesieve.indexer.extract.html.search_marks import MARK_TAG, Mark, mark_name
from pagesieve.indexer.extract.html.traits import (
    BLOCK,
    BOX,
    BOX_TRAITS_BY_ROLE,
    BUTTON_OR_TIME,
    DOWNLOAD,
    EMPHASIS,
    ENDS_LINE,
    FILE_LINK,
    HEADING,
    LINK,
    MENU,
    MENU_ENTRY,
    METADATA,
    SEAM,
    SUSPECT,
    TRAITS_BY_TAG,
    UNSEEN,
    VOID,
    opens_panel,
    reads_as_text,
)

MAX_DEPTH = 1000
"""libxml2 searches the open elements at every end tag, so only a bound keeps its time linear."""

# A suspect part with one of these may be the content, so the rest of it is not deferred.
_SIGNS_OF_CONTENT = frozenset({"h1", "main"})

# Looking up an enum's member is slow.
_PLAIN = Role.PLAIN
_UNSEEN = Role.UNSEEN
_UNINDEXED = Role.UNINDEXED

_DOWNLOAD_ENDING = re.compile(r"\.(?:pdf|PDF|docx?|odt|xlsx?)\b")


class OutlineBuilder:
    """Builds boxes and lines, as lxml calls `start`, `data`, `comment`, `end` and finally `close`.

    These are called thousands of times a page, so their common paths call no helpers.
    """

    def __init__(self) -> None:
        page = Box(tag="", classes="", attributes={}, role=Role.PLAIN, index=0, parent=0, end=1)
        self.boxes = [page]
        self.marks: list[Mark] = []
        self.metadata = Metadata()

        self._line = LineBuilder(page)
        self.lines = self._line.finished
        # These two are looked at for most events, and a shorter way to them saves time.
        self._pieces = self._line.pieces
        self._phrase = self._line.phrase

        # Where the parser is: the innermost box, the innermost box that is a block, and the
        # traits of all open elements together.
        self._box = page
        self._block = page
        self._inside = 0
        # For each open element: its traits, and `_inside` and `_block` as they were outside it.
        self._open: list[tuple[int, int, Box]] = []

        # The text of the open element that is not shown, and what that element is.
        self._unseen_text: list[str] = []
        self._unseen_kind = ""

        # A suspect part's events are deferred until it ends, and then skimmed.
        self._deferred: list[Event] = []
        self._deferred_depth = 0
        self._most_deferred_depth = 0
        self._deferred_marks: list[str] = []
        self._is_replaying = False

    @property
    def has_suspect_heading(self) -> bool:
        """Whether there is a heading in a part that seems to be no content."""
        return self._line.has_suspect_heading

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Open an element."""
        if depth := self._deferred_depth:
            if depth > self._most_deferred_depth:
                raise Skipped("nested too deeply")
            self._deferred_depth = depth + 1
            self._deferred.append((tag, attributes))
            if tag in _SIGNS_OF_CONTENT:
                self._replay()
            return
        if len(self._open) >= MAX_DEPTH:
            raise Skipped("nested too deeply")

        traits = TRAITS_BY_TAG.get(tag, 0)
        inside = self._inside
        outer_block = self._block

        if traits & METADATA:
            if tag != "a":
                self.metadata.note_element(tag, attributes)
            elif "href" in attributes:
                traits |= self._start_link(attributes)

        if inside & UNSEEN:
            traits = 0
        elif traits & UNSEEN:
            is_json = tag == "script" and "ld+json" in attributes.get("type", "")
            self._unseen_kind = "json" if is_json else tag
        else:
            # Set the element apart from the text before it.
            if self._pieces:
                if traits & ENDS_LINE:
                    self._line.end()
                elif traits & SEAM:
                    self._pieces.append(SEAM_MARK)

            # Find its role.
            if traits & VOID or (traits & MENU_ENTRY and inside & MENU):
                # Their names decide nothing, and are half of all the names on a page.
                classes = ""
                role = _PLAIN
                if inside & FILE_LINK and tag == "img":
                    self.metadata.file_links[-1].note_picture(attributes)
            elif attributes:
                classes = attributes.get("class", "")[:LONGEST_CLASSES]
                role = role_of(tag, classes, attributes)
            else:
                classes = ""
                role = ROLE_BY_TAG.get(tag, _PLAIN)

            if traits & BUTTON_OR_TIME:
                if tag == "time":
                    self._note_time(attributes)
                elif not self._is_title_button(attributes):
                    role = max(role, Role.EXTRA)

            # Give it a box, if it is a block or has a role.
            if role and (role is _UNINDEXED or (role is _UNSEEN and not traits & BLOCK)):
                traits = UNSEEN
            elif role or traits & BLOCK:
                traits |= BOX_TRAITS_BY_ROLE[role]
                box = Box(tag, classes, attributes, role, len(self.boxes), self._box.index, 0)
                self.boxes.append(box)
                self._box = box
                if traits & BLOCK:
                    self._block = box
                    if traits & HEADING:
                        self._line.start_heading()
                    elif traits & SUSPECT and not self._is_replaying:
                        self._deferred_depth = 1
                        self._most_deferred_depth = MAX_DEPTH - len(self._open) - 1

        self._open.append((traits, inside, outer_block))
        self._inside = inside | traits
        if inside & MENU and tag == "main":  # What wraps it only has the name of a menu.
            self._inside &= ~MENU

    def end(self, tag: str) -> None:
        """Close the innermost element."""
        if depth := self._deferred_depth:
            self._deferred_depth = depth - 1
            if depth > 1:
                self._deferred.append(None)
                return
            self._skim()
        if not self._open:
            return

        traits, self._inside, self._block = self._open.pop()
        if traits & BOX:
            if self._pieces and traits & BLOCK:
                self._line.end()
            box = self._box
            boxes = self.boxes
            self._box = boxes[box.parent]
            if box.role or boxes[-1] is not box or self._line.latest_box is box:
                box.end = len(boxes)
            else:
                boxes.pop()  # It holds nothing, and would slow every later step.
        elif traits & UNSEEN:
            self._end_unseen()

        if self._phrase and not self._inside & EMPHASIS:
            self._line.end_phrase()

    def data(self, text: str) -> None:
        """Add text to the line in the making."""
        if self._deferred_depth:
            self._deferred.append(text)
            return

        inside = self._inside
        if inside & UNSEEN:
            self._unseen_text.append(text)
            return

        if text.isspace():
            if self._pieces:
                self._pieces.append(" ")
                if self._phrase:
                    self._phrase.append(" ")
            return

        line = self._line
        if not self._pieces:
            line.box = self._box
        elif line.box is not self._box:
            line.box = self._block
        self._pieces.append(text)
        line.traits |= inside

        if inside & LINK and line.count_link_text(text) and inside & FILE_LINK:
            self.metadata.file_links[-1].pieces.append(text)
        if inside & EMPHASIS:
            self._phrase.append(text)

    def comment(self, text: str) -> None:
        """Take note of a comment that is a mark for search engines."""
        name = mark_name(text)
        if not name:
            return
        if self._deferred_depth:
            self._deferred_marks.append(name)
            self._deferred += [(MARK_TAG, {"name": name}), None]
            return

        if self._pieces:
            self._line.end()
        self.marks.append(Mark(name, len(self.lines)))

    def close(self) -> None:
        """Close whatever the page left open."""
        while self._deferred_depth:
            self.end("")
        self._line.end()
        while self._open:
            self.end("")
        self.boxes[0].end = len(self.boxes)

    def _skim(self) -> None:
        """Drop the suspect part that has just ended, or replay its events if it may be content."""
        events = self._deferred
        if not is_boilerplate(
            self._box, events, self.metadata, self._line.page_has_text, self._line.page_prose
        ):
            self._replay()
            return

        self._deferred = []
        for name in self._deferred_marks:
            self.comment(name)
        self._deferred_marks.clear()

    def _replay(self) -> None:
        """Stop deferring, and handle the events that were deferred."""
        events = self._deferred
        self._deferred = []
        self._deferred_depth = 0
        self._deferred_marks.clear()

        # The suspect parts within are not skimmed again, which keeps time linear.
        self._is_replaying = True
        remaining = iter(events)
        for event in remaining:
            if event is None:
                self.end("")
            elif isinstance(event, str):
                self.data(event)
            elif event[0] == MARK_TAG:
                self.comment(event[1]["name"])
                next(remaining)  # Its end.
            else:
                tag, attributes = event
                self.start(tag, attributes)
        self._is_replaying = False

    def _start_link(self, attributes: Mapping[str, str]) -> int:
        """Open a link, and return its traits."""
        self._line.start_link()
        address = self.metadata.note_anchor(attributes)
        if address.startswith(NO_PAGE_STARTS):
            return 0 if reads_as_text(address, attributes, self._inside) else LINK
        if self._inside & MENU or not may_lead_to_file(address, attributes):
            return LINK

        self.metadata.file_links.append(FileLink(address, attributes))
        if _DOWNLOAD_ENDING.search(address):
            return LINK | FILE_LINK | DOWNLOAD
        return LINK | FILE_LINK

    def _note_time(self, attributes: Mapping[str, str]) -> None:
        if "datetime" in attributes:
            self.metadata.note_time(attributes)
            self._line.times.append(attributes["datetime"])

    def _is_title_button(self, attributes: Mapping[str, str]) -> bool:
        """Tell whether a button is the title of some content, and no mere control."""
        if self._inside & HEADING or self._block.tag == "dt":
            return True
        return opens_panel(attributes) or "accordion" in attributes.get("class", "")

    def _end_unseen(self) -> None:
        """Close an element that is not shown. Its text may be metadata."""
        if self._unseen_kind == "title":
            self.metadata.note_title("".join(self._unseen_text))
        elif self._unseen_kind == "json":
            self.metadata.note_json_ld("".join(self._unseen_text))
        self._unseen_text.clear()
        self._unseen_kind = ""

        if self._pieces:
            self._pieces.append(SEAM_MARK)
