"""The columns of a sheet of sites: tells it from a seed list, reads its rows, and writes them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pagesieve.indexer.site_lists.pace import read_delay, read_period, written_period
from pagesieve.indexer.tables.column_names import plain_name
from pagesieve.indexer.tables.header import Header
from pagesieve.indexer.tables.label_sheet import naming_line
from pagesieve.indexer.tables.table_file import Record, Table, TableFile, checked_records
from pagesieve.indexer.tables.value_guard import add_value_guard, remove_value_guard
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.words import normalise
from pagesieve.store.crawl.site_change import SiteChange
from pagesieve.store.crawl.sites import Site

# So many characters fit into a cell of Excel.
_LONGEST_CELL = 32_767
_BETWEEN_URLS = re.compile(r"[,;|]?\s+|[,;|](?=https?://|www\.|$)")
_BETWEEN_PATTERNS = re.compile(r"[\r\n]|[,;]\s")
_FORMULA_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?])|(?:Err|Fehler):\d{3}")


@dataclass(frozen=True, slots=True)
class _Column:
    """The field of a site that a column holds, and the ways from its value to a cell and back."""

    field: str
    write: Callable[[Any], str]
    read: Callable[[str], Any]


def _read_urls(cell: str) -> list[str]:
    return [url for url in _BETWEEN_URLS.split(cell) if url]


def _read_patterns(cell: str) -> list[str]:
    patterns = [pattern.strip() for pattern in _BETWEEN_PATTERNS.split(cell)]
    return [pattern for pattern in patterns if pattern]


def _written_delay(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:g}"


_COLUMNS = {
    "start_urls": _Column("starts", " ".join, _read_urls),
    "display_name": _Column("display_name", str, str),
    "provider": _Column("provider", str, str),
    "delay": _Column("delay", _written_delay, read_delay),
    "every": _Column("every_days", written_period, read_period),
    "include": _Column("include", "\n".join, _read_patterns),
    "exclude": _Column("exclude", "\n".join, _read_patterns),
}
HEADER = ("name", *_COLUMNS)


@dataclass(frozen=True, slots=True)
class SiteRow:
    """One row of a sheet of sites."""

    source: str
    line: int
    name: str
    cells: dict[str, str]
    """By column, for those that its table has."""

    def change_to(self, site: Site) -> SiteChange:
        """Read the cells that differ from what the site has."""
        written = written_cells(site)
        values = {}
        for name, cell in self.cells.items():
            if cell != written[name].strip():
                _require_undamaged(name, cell, written[name])
                column = _COLUMNS[name]
                values[column.field] = column.read(cell)
        return SiteChange(**values)


@dataclass(frozen=True, slots=True)
class CellChange:
    """What a site had in one column, and what it has now."""

    site: str
    column: str
    old: str
    new: str


def written_cells(site: Site) -> dict[str, str]:
    """Write each of a site's fields as text, by column."""
    return {name: column.write(getattr(site, column.field)) for name, column in _COLUMNS.items()}


def to_row(site: Site) -> list[object]:
    """Write a site in the order of HEADER."""
    texts = {"name": site.name} | written_cells(site)
    cells: dict[str, object] = {name: add_value_guard(text) for name, text in texts.items()}
    cells["delay"] = site.delay  # As a number, it gets the decimal sign that the reader expects.
    return list(cells.values())


def cell_changes(old: Site, new: Site) -> list[CellChange]:
    """List the columns in which a site has changed."""
    old_cells = written_cells(old)
    changes = []
    for name, cell in written_cells(new).items():
        if cell != old_cells[name]:
            changes.append(CellChange(new.name, name, old_cells[name], cell))
    return changes


def is_site_sheet(file: TableFile) -> bool:
    """Tell a sheet of sites from a seed list."""
    return bool(_site_tables(file))


def read_site_rows(file: TableFile) -> list[SiteRow]:
    """Read one row for each site, or name the first bad row."""
    tables = _site_tables(file)
    if not tables or not all(table.header.has("name") for table in tables):
        raise PagesieveError(
            "{path} needs a header row with the column name, and one of {columns}.",
            path=file.name,
            columns=", ".join(_COLUMNS),
        )

    rows: dict[str, SiteRow] = {}
    for record in checked_records(tables):
        with naming_line(record.source, record.line):
            row = _read_row(record)
            first = rows.setdefault(row.name, row)
            if first.cells != row.cells:
                raise PagesieveError(
                    "The site {name!r} is also in line {line}. Keep one row for it.",
                    name=row.name,
                    line=first.line,
                )
    return list(rows.values())


def _site_tables(file: TableFile) -> list[Table]:
    return file.find_tables(HEADER, HEADER, _is_header_of_sheet)


def _is_header_of_sheet(header: Header) -> bool:
    """Tell whether a header has columns that no seed list has."""
    columns = set(header.known.values())
    is_as_exported = "start_urls" in map(plain_name, header.cells)
    if "start_urls" in columns and not is_as_exported:
        # Seed lists too have headers such as "Name, URL, Provider".
        return "name" in columns and not columns <= {"name", "start_urls", "provider"}
    return len(columns) > 1


def _read_row(record: Record) -> SiteRow:
    cells = {}
    for column, cell in record.cells.items():
        cells[column] = remove_value_guard(cell).replace("\r\n", "\n").strip()

    name = normalise(cells.pop("name"))
    if not name:
        raise PagesieveError("The site has no name. Fill in the column name.")
    return SiteRow(record.source, record.line, name, cells)


def _require_undamaged(column: str, cell: str, written: str) -> None:
    """Refuse a cell that a spreadsheet has changed, rather than a person."""
    if _FORMULA_ERROR.fullmatch(cell):
        raise PagesieveError(
            "The column {column} holds the error {cell} of a formula. Correct or empty the cell.",
            column=column,
            cell=cell,
        )
    if len(written) > _LONGEST_CELL:
        raise PagesieveError(
            "This site has more in {column} than fits into a spreadsheet's cell."
            " Delete that column, or this row.",
            column=column,
        )
