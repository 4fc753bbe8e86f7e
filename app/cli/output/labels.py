"""How labelling, conflicts between labels, and the import of labels read in a terminal."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
    format_label,
    indented,
)
from pagesieve.plugin.messages import Message

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.file_changes import LabelChange, SkippedRow
    from pagesieve.app.actions.labels.files import LabelsImported
    from pagesieve.app.actions.labels.label import Labelled
    from pagesieve.store.labels.conflicts import Conflict
    from pagesieve.store.labels.labels import Label

_CONFLICTS_NAMED = 5
_CHANGES_NAMED = 20  # A dry run names them all.

# Why a row of a file of labels was not applied, and what to do about it.
SKIP_REASONS = {
    "conflict": Message(
        "Its label has changed since the export. Export again, or use --overwrite."
    ),
    "from_set": Message("A set gives this label. Change the set's label, or write (withdrawn)."),
    "overruled": Message("Make topics agree with also_topics and not_topics, and pin them alike."),
    "pinned": Message("Its label is pinned or withdrawn. Pin the row, or use --overwrite."),
    "outdated": Message(
        "It has no download_id, and seems outdated. Export again, or use --overwrite."
    ),
    "empty": Message(
        "Without a download_id, an empty cell does nothing. Export again, or use --overwrite."
    ),
}


def format_labelled(result: Labelled) -> str:
    """Say which pages a new label covers, and which labels it conflicts with."""
    headline = f"Labelled {result.target}: {format_label(result.label)}."
    if result.pages:
        headline += f" It covers {counted(result.pages)}."
    else:
        headline += " It covers no indexed page yet."
    if result.outranked:
        headline += f" Another label overrules it on {counted(result.outranked)}."
    if result.keep_own:
        headline += f" Pages with a label of their own: {result.keep_own:,}."
    if result.new_topics:
        headline += f" Added to the topics: {', '.join(result.new_topics)}."

    lines = [headline]
    lines += map(_conflict_line, result.conflicts[:_CONFLICTS_NAMED])
    if len(result.conflicts) > _CONFLICTS_NAMED:
        lines.append(f"`labels conflicts` lists all {len(result.conflicts):,}.")
    return "\n".join(lines)


def format_conflict_with_examples(conflict: Conflict) -> str:
    return indented([_conflict_line(conflict), *conflict.examples])


def _conflict_line(conflict: Conflict) -> str:
    winner = _disputed_part(conflict.holding_label, conflict.aspect)
    loser = _disputed_part(conflict.losing_label, conflict.aspect)
    return (
        f"Conflict on {counted(conflict.pages)}:"
        f" {conflict.holds} ({winner}) holds against {conflict.loses} ({loser})."
    )


def _disputed_part(label: Label, aspect: str) -> str:
    """Word what a label says about the aspect in conflict, and whether that is pinned."""
    if aspect == "relevant":
        part = replace(label, topics=None, pinned=())
    else:
        part = replace(label, relevant=None, pinned=())

    text = format_label(part)
    if aspect in label.pinned:
        text += ", pinned"
    return text


def format_labels_imported(result: LabelsImported) -> str:
    """List what a file of labels has changed, and which of its rows were not applied."""
    lines = [_import_headline(result)]
    if result.unused:
        lines.append(str(result.unused))

    named = result.changes if result.dry_run else result.changes[:_CHANGES_NAMED]
    lines += map(_changed_row, named)
    if len(named) < result.changed:
        lines.append(f"  and {result.changed - len(named):,} more")

    if result.newer:
        lines.append(
            f"Not edited, and labelled differently since the export: {counted(result.newer)}. "
            "The newer label stays; --overwrite goes back to the file's."
        )

    for reason, advice in SKIP_REASONS.items():
        rows = [row for row in result.skipped if row.reason == reason]
        if rows:
            lines.append(f"Not applied: {advice}")
            lines += map(_skipped_row, rows)
    return "\n".join(lines)


def _import_headline(result: LabelsImported) -> str:
    changed = "would change" if result.dry_run else "changed"
    text = f"Read the labels of {counted(result.pages)}; {result.changed:,} {changed}."
    if result.not_indexed:
        text += f" Not indexed yet: {counted(result.not_indexed)}."
    if result.not_ours:
        text += f" Another workspace decides {counted(result.not_ours)} until `solr take-over`."
    if result.new_topics:
        added = "Would add" if result.dry_run else "Added"
        text += f" {added} to the topics: {', '.join(result.new_topic_names.values())}."
    return text


def _changed_row(change: LabelChange) -> str:
    before = _by_aspect(change.before)
    after = _by_aspect(change.after)
    return f"  {_place(change)}  {change.url}  {before} -> {after}"


def _skipped_row(row: SkippedRow) -> str:
    holds = _by_aspect(row.holds)
    wanted = _by_aspect(row.wanted)
    return f"  {_place(row)}  {row.url}  keeps {holds}; the file says {wanted}"


def _place(row: LabelChange | SkippedRow) -> str:
    return f"[{row.sheet}] line {row.line}" if row.sheet else f"line {row.line}"


def _by_aspect(label: Label) -> str:
    """Word a label so that it shows which aspect is pinned or withdrawn."""
    parts = []
    for aspect, answer in label.answers().items():
        one_aspect = label.from_answers({aspect: answer}, label.pinned)
        parts.append(format_label(one_aspect))
    for aspect in label.withdrawn:
        parts.append("relevance withdrawn" if aspect == "relevant" else f"{aspect} withdrawn")
    return ", ".join(parts) or "no label"
