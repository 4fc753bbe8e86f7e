"""Puts topics' names into the notes of models and tests, which are stored with their ids."""

import re
from collections.abc import Callable

_LIST_OF_TOPICS = re.compile(
    r"(?:the topics that it does not know: |could not be tested on them: "
    r"|No page is labelled as lacking )"
    r"(?P<ids>.+?)"
    r"(?:(?: and \d+ more)?\.$|, so it is not learned)"
)


def with_topic_names(note: str, name_of: Callable[[str], str]) -> str:
    """Replace the ids in a note that lists topics. Any other note stays as it is."""
    match = _LIST_OF_TOPICS.search(note)
    if not match:
        return note

    names = [name_of(topic) for topic in match["ids"].split(", ")]
    start, end = match.span("ids")
    return note[:start] + ", ".join(names) + note[end:]
