"""Small pieces of wording that several commands print."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagesieve.plugin.verdict import Evidence
    from pagesieve.store.labels.labels import Label


def counted(number: int, noun: str = "page") -> str:
    """Write a number with its noun: "1 page", "1,200 pages"."""
    if number == 1:
        return f"{number:,} {noun}"
    return f"{number:,} {noun}s"


def tally(counts: Mapping[str, int]) -> str:
    """Write counts on one line: "water 12, air 3"."""
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def abridged(words: Sequence[str], limit: int = 10) -> str:
    """List the first words, and say how many more there are."""
    text = ", ".join(words[:limit])
    if len(words) > limit:
        text += f" and {len(words) - limit:,} more"
    return text


def indented(lines: Iterable[str | None]) -> str:
    """Join the lines that are not empty, and indent all but the first."""
    return "\n  ".join(line for line in lines if line)


def by_reason(heading: str, counts: Mapping[str, int]) -> list[str]:
    """Return a heading and a line for each reason, the commonest first, or no lines at all."""
    if not counts:
        return []

    lines = [f"{heading}:"]
    for reason in sorted(counts, key=lambda reason: (-counts[reason], reason)):
        lines.append(f"{counts[reason]:>9,}  {reason}")
    return lines


def table(rows: Iterable[Sequence[object]]) -> str:
    """Set rows of equal length in columns."""
    columns = [_column(values) for values in zip(*rows, strict=True)]
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return "\n".join(lines)


def _column(values: Sequence[object]) -> list[str]:
    """Pad a column's cells to one width: to the right if it has numbers, else to the left."""
    cells = [_cell(value) for value in values]
    width = max(len(cell) for cell in cells)

    if any(isinstance(value, int | float) for value in values):
        return [cell.rjust(width) for cell in cells]
    return [cell.ljust(width) for cell in cells]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return str(value)


def format_label(label: Label) -> str:
    """Word a label: "relevant; topics: water (pinned)"."""
    parts = []
    if label.relevant is not None:
        parts.append("relevant" if label.relevant else "irrelevant")
    if label.topics is not None:
        parts.append(f"topics: {', '.join(label.topics) or 'none'}")
    if label.also_topics:
        parts.append(f"also: {', '.join(label.also_topics)}")
    if label.not_topics:
        parts.append(f"not: {', '.join(label.not_topics)}")

    text = "; ".join(parts) or "no label"
    if label.pinned:
        text += " (pinned)"
    return text


def evidence(words: Sequence[Evidence]) -> list[str]:
    """Return a line of the words that speak for relevance or a topic, and one of those against."""
    words_for = [word for word in words if round(word.weight, 2) > 0]
    words_against = [word for word in words if round(word.weight, 2) < 0]

    lines = []
    if words_for:
        lines.append(f"for: {_with_weights(words_for)}")
    if words_against:
        lines.append(f"against: {_with_weights(words_against)}")
    return lines


def _with_weights(words: Sequence[Evidence]) -> str:
    return ", ".join(f"{word.word} {word.weight:+.2f}" for word in words)
