"""Actions that move labels, and lists of pages, between spreadsheets and the workspace."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pagesieve.app.actions.labels.file_changes import (
    LabelChange,
    LabelPlan,
    Reason,
    SkippedRow,
    plan_changes,
)
from pagesieve.indexer.tables.label_sheet import (
    COLUMNS,
    LabelSheet,
    naming_line,
    read_label_sheet,
    to_cells,
)
from pagesieve.indexer.tables.spreadsheet import write_sheet
from pagesieve.indexer.tables.table_file import TableFile, address_in_cell, checked_records
from pagesieve.indexer.tables.unused import Unused
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.page_moves import PageMoves, present_address
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.database import Unwritable
from pagesieve.store.labels.downloads import LabelDownloads, was_downloaded_with
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.set_pages import keys_among
from pagesieve.store.labels.topics import Topics
from pagesieve.store.progress import Notice, Progress
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class LabelsImported:
    """What a label file has changed or, in a dry run, would change."""

    pages: int
    changed: int
    outranked: int
    """How many pages keep a pinned label against a weaker row."""
    not_indexed: int
    not_ours: int
    """How many pins decide nothing yet, as their pages belong to another workspace."""
    new_topics: tuple[str, ...]
    newer: int
    """How many rows were not edited, and keep a label that was changed after the download."""
    changes: tuple[LabelChange, ...]
    skipped: tuple[SkippedRow, ...]
    fingerprint: str
    """Stands for exactly these changes."""
    dry_run: bool
    unused: Unused
    new_topic_names: dict[str, str]
    """How the file spells each of the `new_topics`."""


def export_labels(
    workspace: Workspace,
    file: str | os.PathLike[str] | None = None,
    *,
    separator: str = "",
) -> int:
    """Write the label that holds for each page as CSV, by default to standard output.

    Returns the number of rows. The workspace remembers them, to tell later which were edited.
    """
    path = None if file is None else Path(file)
    rows = _all_rows(workspace, workspace.index())
    return write_sheet(path, COLUMNS, rows, separator)


def import_labels(
    workspace: Workspace,
    file: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    overwrite: bool = False,
    fingerprint: str | None = None,
) -> LabelsImported:
    """Label the pages in a CSV file or a workbook, indexed or not. A bad row stops all of it.

    Of this index's own downloads only the edited cells count, unless `overwrite` is set.
    With the `fingerprint` of a dry run, it makes exactly the changes of that run, or none.
    """
    path = Path(file)
    sheet = read_label_sheet(path, typed_page)
    index = _index_if_any(workspace)

    workspace.progress(Progress("Finding pages"))
    sites: dict[str, str] = {}
    if index:
        sheet = _at_present_addresses(workspace, index, sheet)
        sites = dict(keys_among(index, sheet.rows))
    keys = [(page, sites.get(page, "")) for page in sheet.rows]

    # One transaction spans planning and storing, so that no label can change in between.
    transaction = nullcontext() if dry_run else workspace.database.transaction()
    with transaction:
        topics = workspace.topics()
        plan = plan_changes(workspace, _with_topic_ids(sheet, topics), keys, overwrite)
        new_topics = _new_topics(sheet, plan, topics)
        result = LabelsImported(
            pages=len(sheet.rows),
            changed=len(plan.changes),
            outranked=sum(row.reason == Reason.PINNED for row in plan.skipped),
            not_indexed=len(sheet.rows) - len(sites),
            not_ours=_count_not_ours(workspace, index, plan),
            new_topics=tuple(new_topics),
            newer=plan.newer,
            changes=tuple(plan.changes),
            skipped=tuple(plan.skipped),
            fingerprint=_fingerprint(plan),
            dry_run=dry_run,
            unused=sheet.unused,
            new_topic_names=new_topics,
        )
        if dry_run:
            return result

        if plan.changes and fingerprint not in (None, result.fingerprint):
            raise PagesieveError(
                "The labels have changed since the preview, so nothing was stored. Check again.",
            )
        _require_safe_pins(workspace, index, plan)
        _store(workspace, plan, topics, new_topics.values())

    if index:
        # This is slow to import, and an export can do without.
        from pagesieve.indexer.rescoring.pending_changes import apply_pending

        apply_pending(workspace, index)
    return result


def read_page_list(workspace: Workspace, file: str | os.PathLike[str]) -> list[str]:
    """Read the pages' ids from a file with a URL a line, or a table with a `url` column."""
    path = Path(file)
    table_file = TableFile.read(path)

    pages = []
    for source, line, url in _numbered_urls(table_file):
        if not url or url.startswith("#"):
            continue
        with naming_line(source, line):
            if "\t" in url or " http" in url:
                raise PagesieveError(
                    "It has several cells. Give one URL a line, or name the column url."
                )
            pages.append(typed_page(url))

    if not pages:
        raise PagesieveError(
            "{path} has no URL. Give one a line, or a CSV file with a url column.",
            path=path,
        )
    if unused := table_file.unused():
        workspace.progress(Notice(str(unused)))
    return pages


def _numbered_urls(file: TableFile) -> Iterator[tuple[str, int, str]]:
    """Yield the source and the number of each line of a page list, and what stands for a URL."""
    if tables := file.find_tables(["url"], ["url"]):
        for record in checked_records(tables):
            yield record.source, record.line, record.cells["url"]
    elif file.sheets:
        for source, row in file.list_rows():
            cells = [address_in_cell(row, position) for position in range(len(row.cells))]
            yield source, row.line, "\t".join(cells).strip()
    else:
        for line, url in enumerate(file.text.splitlines(), start=1):
            yield file.name, line, url.strip().strip('"')


def _all_rows(workspace: Workspace, index: Index) -> Iterator[list[str]]:
    """Yield the row of each labelled page: first the indexed ones, and then the others."""
    labels = workspace.labels()
    own = labels.on_pages(labels.labelled_pages())

    not_indexed = dict(own)
    for keys in index.page_keys():
        yield from _download_rows(workspace, labels.of_pages(keys), own)
        for page, _site in keys:
            not_indexed.pop(page, None)

    # Sets hold for these pages too, as far as their rules can tell from a URL.
    keys = [(page, "") for page in not_indexed]
    yield from _download_rows(workspace, labels.of_pages(keys), own)


def _download_rows(
    workspace: Workspace,
    holding: Mapping[str, Label],
    own: Mapping[str, Label],
) -> Iterator[list[str]]:
    """Record that these labels are being downloaded, and yield their rows."""
    downloads = LabelDownloads(workspace.database, workspace.index_name)
    try:
        download_ids = downloads.record(holding)
    except Unwritable:  # Labels must be able to leave a workspace whose disk is full.
        download_ids = {}

    for page, label in sorted(holding.items()):
        from_set = own.get(page) != label
        yield to_cells(page, label, from_set, download_ids.get(page, ""))


def _index_if_any(workspace: Workspace) -> Index | None:
    """Open the index. Labels may come before the first pages, but a mistyped name is an error."""
    name = workspace.index_name
    is_default = name == workspace.settings.index
    if is_default and workspace.server().schema_name(name) is None:
        return None
    return workspace.index()


def _at_present_addresses(workspace: Workspace, index: Index, sheet: LabelSheet) -> LabelSheet:
    """Let the row of a page that has moved stand for the page, unless that has a row too."""
    rows = dict(sheet.rows)
    moved = PageMoves(workspace.database, index.name).find(list(rows))
    for url in moved:
        page = present_address(workspace.database, index, url)
        if page not in rows:
            rows[page] = rows.pop(url)
    return replace(sheet, rows=rows)


def _count_not_ours(workspace: Workspace, index: Index | None, plan: LabelPlan) -> int:
    """Count the changes to pins on pages that belong to another workspace."""
    if index is None:
        return 0

    ownership = Ownership(workspace, index)
    not_ours = 0
    for change in plan.changes:
        if _concerns_a_pin(change) and not ownership.owns(change.url):
            not_ours += 1
    return not_ours


def _fingerprint(plan: LabelPlan) -> str:
    """Make a short text that stands for exactly the changes of this plan."""
    digest = hashlib.sha256(repr(plan.changes).encode())
    return digest.hexdigest()[:16]


def _require_safe_pins(workspace: Workspace, index: Index | None, plan: LabelPlan) -> None:
    """Refuse changes to pins, before they are stored, if Solr cannot safely take them."""
    if index is None or not index.holds_decisions:
        return
    urls = [change.url for change in plan.changes if _concerns_a_pin(change)]
    if urls:
        # This is slow to import, and an export can do without.
        from pagesieve.indexer.rescoring.encoder_check import require_encoder_for

        index.require_safe_updates()
        require_encoder_for(workspace, index, urls)


def _store(
    workspace: Workspace,
    plan: LabelPlan,
    topics: Topics,
    new_topic_names: Iterable[str],
) -> None:
    """Add the new topics, and give the pages their new labels."""
    for name in new_topic_names:
        topics.find_or_add(name)

    labels = workspace.labels()
    for page in plan.own_labels:
        labels.clear_page(page)
    labels.label_pages(plan.own_labels.items())


def _with_topic_ids(sheet: LabelSheet, topics: Topics) -> LabelSheet:
    """Replace the topics' names in a sheet by their ids."""

    @cache
    def with_ids(label: Label) -> Label:
        return label.with_ids(topics.id_for)

    rows = {}
    for page, row in sheet.rows.items():
        rows[page] = replace(row, label=with_ids(row.label))
    return replace(sheet, rows=rows)


def _new_topics(sheet: LabelSheet, plan: LabelPlan, topics: Topics) -> dict[str, str]:
    """Return the name, by id, of each topic that the changes add. Refuse one that is mistyped."""
    id_for = cache(topics.id_for)
    new: dict[str, str] = {}
    for page, stored in plan.own_labels.items():
        row = sheet.rows[page]
        names = row.label.named_topics()
        for name in names:
            topic = id_for(name)
            if topic in topics.by_id or topic in new:
                continue
            if topic not in stored.named_topics():  # That part of the row is not carried out.
                continue

            # What another workspace has written is a topic there, however like ours it is.
            if not was_downloaded_with(row.download_id, names):
                with naming_line(row.source, row.line):
                    topics.refuse_near_miss(name, also=new)
            new[topic] = name
    return new


def _concerns_a_pin(change: LabelChange) -> bool:
    """Tell whether a page has a pin or a withdrawal, before or after a change."""
    return any(label.pinned or label.withdrawn for label in (change.before, change.after))
