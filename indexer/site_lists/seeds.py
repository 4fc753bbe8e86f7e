"""Reads start URLs from Nutch's seed lists, and from lists and tables as people save them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pagesieve.indexer.site_lists.addresses import addresses_in, is_one_address
from pagesieve.indexer.site_lists.lines import Line, filled_lines, read_files, without_invisible
from pagesieve.indexer.tables.column_names import shown_name
from pagesieve.indexer.tables.footer import footer_label
from pagesieve.indexer.tables.separators import Rows, split_at_best_separator
from pagesieve.indexer.tables.table_file import TableFile, address_in_cell, unnamed_column
from pagesieve.indexer.tables.unused import NOTHING_UNUSED, Unused
from pagesieve.indexer.tables.workbook import Row, Worksheet
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message

MAX_HEADING_LINES = 5
"""So many lines without an address may stand above the first one."""

_MEANT_AS_ADDRESS = re.compile(r"^\W*(?:\w*:?//|https?:|www\.)", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d+[.)])\s+")
# A spreadsheet puts a comment in quotes, so the # need not come first.
_COMMENT = re.compile(r"\W*#|\s*//\s")

# The tab is in no address. It comes first, so that it is taken for a list that is no table.
_SEPARATORS = "\t;,|"
# How well a separator fits.
_NO_FIT = 0
_FITS_ROWS = 1
_FITS_ROWS_AND_HEADER = 2


@dataclass(frozen=True, slots=True)
class Seed:
    """A start id, and the line that it stands in."""

    start: str
    line: Line


@dataclass(frozen=True, slots=True)
class SeedList:
    """The seeds of some files, and what else their tables hold."""

    seeds: list[Seed]
    unused: Unused

    def starts(self) -> list[str]:
        """List the distinct start ids."""
        return list(dict.fromkeys(seed.start for seed in self.seeds))


def find_seeds(path: Path) -> SeedList:
    """Read the seeds in a file, or in all files of a folder. There must be at least one."""
    return seeds_in(read_files(path), path)


def seeds_in(files: Iterable[TableFile], path: Path) -> SeedList:
    """List the seeds in the files that were read from a path. There must be at least one."""
    seeds: list[Seed] = []
    unused = NOTHING_UNUSED
    for file in files:
        parts = [_seeds_in_sheet(file, sheet) for sheet in file.sheets]
        parts.append(_seeds_in_text(file, is_csv=file.name.lower().endswith(".csv")))

        unused |= file.unused()
        for part in parts:
            seeds += part.seeds
            unused |= part.unused

    if not seeds:
        raise PagesieveError(
            "{path} holds no web address. Put one on each line, like https://www.example.org/.",
            path=path,
        )
    return SeedList(seeds, unused)


def _seeds_in_text(file: TableFile, is_csv: bool) -> SeedList:
    lines = [line for line in filled_lines(file) if _has_content(line.text)]
    return _seeds_in_rows(lines, _split_into_cells(lines, is_csv), is_table=is_csv)


def _seeds_in_sheet(file: TableFile, sheet: Worksheet) -> SeedList:
    """Read a sheet, unless it has no address at all, like one of notes."""
    filled = [row for row in sheet.rows if _has_content("\t".join(row.cells))]
    rows = [_cells_of(row) for row in filled]
    if not any(_first_addresses(row) for row in rows):
        return SeedList([], NOTHING_UNUSED)

    source = file.use_sheet(sheet)
    lines = [Line(source, row.line, "\t".join(row.cells)) for row in filled]
    return _seeds_in_rows(lines, rows, is_table=True)


def _cells_of(row: Row) -> list[str]:
    """List a row's cells. A name's link counts only in a row that has no address as text."""
    cells = [without_invisible(cell) for cell in row.cells]
    has_address = bool(row.links and _first_addresses(cells))
    for position in row.links:
        if position < len(cells) and (not has_address or addresses_in(cells[position])):
            cells[position] = address_in_cell(row, position)
    return cells


def _has_content(text: str) -> bool:
    # A spreadsheet writes an empty row as its separators.
    has_word = re.search(r"\w", text) is not None
    return has_word and not _COMMENT.match(text)


def _seeds_in_rows(lines: list[Line], rows: Rows, is_table: bool) -> SeedList:
    """Read the seeds of a file or a sheet. Between heading and footer, each row must have one."""
    footers = []
    while rows and (label := footer_label(rows[-1])) and not _first_addresses(rows[-1]):
        footers.append(shown_name(label))
        rows.pop()

    column = _address_column(rows)
    # A lone line with nothing but addresses is a list written across.
    is_written_across = len(rows) == 1 and all(addresses_in(cell) for cell in rows[0])

    seeds = []
    in_heading = True
    for index, (line, row) in enumerate(zip(lines, rows, strict=False)):
        cell = row[column] if column < len(row) else ""
        if is_written_across:
            starts = _all_addresses(row)
        else:
            starts = addresses_in(cell) or _first_addresses(row)

        if starts or index >= MAX_HEADING_LINES or _MEANT_AS_ADDRESS.search(cell):
            in_heading = False
        if not starts and not in_heading:
            written = cell or line.text
            raise line.error(
                Message(
                    "{text!r} is not a web address. "
                    "Write it like https://www.example.org/path, or put # before it.",
                    text=written.strip()[:100],
                )
            )

        seeds += [Seed(start, line) for start in starts]

    columns = () if is_written_across else _unused_columns(rows, column, is_table)
    return SeedList(seeds, Unused(columns=columns, footers=tuple(reversed(footers))))


def _unused_columns(rows: Rows, address_column: int, is_table: bool) -> tuple[str, ...]:
    """Name the other columns. In a plain list without a header, those are only remarks."""
    first = next((index for index, row in enumerate(rows) if _first_addresses(row)), 0)
    above = rows[first - 1] if first else []
    is_header = len(above) > address_column and sum(map(bool, above)) > 1
    if not is_header and not is_table:
        return ()

    names: dict[int, str] = {}
    for row in rows[first:]:
        names |= {position: unnamed_column(position) for position, cell in enumerate(row) if cell}
    if is_header:
        names |= {position: shown_name(cell) for position, cell in enumerate(above) if cell}
    return tuple(names[position] for position in sorted(names) if position != address_column)


def _split_into_cells(lines: Sequence[Line], is_csv: bool) -> Rows:
    """Split a file's lines into cells. A line that cannot be split is one cell."""
    texts = [_BULLET.sub("", line.text) for line in lines]
    rate = partial(_rate_separator, texts=texts, is_csv=is_csv)
    split = split_at_best_separator(texts, _SEPARATORS, rate, strict=True)
    return _or_whole_lines(split.rows, texts)


def _or_whole_lines(rows: Rows, texts: Sequence[str]) -> Rows:
    return [row or [text] for row, text in zip(rows, texts, strict=True)]


def _rate_separator(rows: Rows, texts: Sequence[str], is_csv: bool) -> int:
    """Rate the rows that a separator makes of the texts.

    Commas and semicolons also occur in addresses, so they separate only in a file that has them
    throughout.
    """
    rows = _or_whole_lines(rows, texts)
    with_address = [index for index, row in enumerate(rows) if _first_addresses(row)]
    if not with_address or any(len(rows[index]) == 1 for index in with_address):
        return _NO_FIT

    first = with_address[0]
    if any(len(heading) == len(rows[first]) for heading in rows[:first]):
        return _FITS_ROWS_AND_HEADER
    if not is_csv and all(is_one_address(texts[index].strip()) for index in with_address):
        return _NO_FIT
    return _FITS_ROWS


def _address_column(rows: Rows) -> int:
    """Find the column with the most addresses. The leftmost of equals wins."""
    counts: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row):
            if addresses_in(cell):
                counts[column] += 1
    return max(sorted(counts), key=lambda column: counts[column], default=0)


def _first_addresses(row: list[str]) -> list[str]:
    """List the addresses in the first cell that has any."""
    for cell in row:
        if addresses := addresses_in(cell):
            return addresses
    return []


def _all_addresses(row: list[str]) -> list[str]:
    addresses = []
    for cell in row:
        addresses += addresses_in(cell)
    return addresses
