"""Actions that edit many sites at once, as a spreadsheet."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from pagesieve.app.actions.index.site_editor import SiteEditor
from pagesieve.app.actions.index.sites import list_sites
from pagesieve.indexer.site_lists.site_sheet import (
    HEADER,
    CellChange,
    cell_changes,
    read_site_rows,
    to_row,
)
from pagesieve.indexer.tables.label_sheet import naming_line
from pagesieve.indexer.tables.spreadsheet import write_sheet
from pagesieve.indexer.tables.table_file import TableFile
from pagesieve.indexer.tables.unused import Unused
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class SheetApplied:
    """What a sheet has changed. Sites go by their names."""

    unused: Unused
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    changes: list[CellChange] = field(default_factory=list)


def export_sites(
    workspace: Workspace,
    file: str | os.PathLike[str] | None = None,
    *,
    separator: str = "",
) -> int:
    """Write the sites as a CSV file that `import_sites` reads back, and count them.

    Without a file, they go to standard output.
    """
    path = None if file is None else Path(file)
    rows = map(to_row, list_sites(workspace))
    return write_sheet(path, HEADER, rows, separator)


def apply_site_sheet(
    workspace: Workspace, file: TableFile, *, from_web: bool = False
) -> SheetApplied:
    """Add and change the sites of a sheet: all of them or, if a row is bad, none."""
    rows = read_site_rows(file)
    report = SheetApplied(file.unused())

    with workspace.database.transaction():
        editor = SiteEditor(workspace, from_web)
        sites = []
        for row in rows:
            with naming_line(row.source, row.line):
                site = editor.existing_or_new(row.name)
                sites.append(editor.change(site, row.change_to(site)))

        for row, site in zip(rows, sites, strict=True):
            old = editor.before.get(site.name)
            if site == old:
                report.unchanged.append(site.name)
                continue

            with naming_line(row.source, row.line):
                editor.store(site)
            if old:
                report.updated.append(site.name)
                report.changes.extend(cell_changes(old, site))
            else:
                report.added.append(site.name)
    return report
