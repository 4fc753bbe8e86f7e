"""Prepares a table for narrow screens, on which each row's cells stand below one another."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

# What users wrote is escaped, so this finds only a template's own tags.
_TAG = re.compile(r"<(tr|th|td)\b")


def labelled_rows(rows: Markup, headings: Sequence[str]) -> Markup:
    """Give each cell its column's heading, for the CSS to show. Every row must have all columns.

    The roles are spelt out, as some browsers drop them from a table that is not laid out as one.
    """
    labels = iter(headings)

    def labelled(tag: re.Match[str]) -> str:
        nonlocal labels
        if tag[1] == "tr":
            labels = iter(headings)
            return '<tr role="row"'

        role = "rowheader" if tag[1] == "th" else "cell"
        label = escape(next(labels).removeprefix("#"))
        return f'{tag[0]} role="{role}" data-label="{label}"'

    return Markup(_TAG.sub(labelled, rows))
