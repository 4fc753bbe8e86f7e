"""The columns of a label file: reads its rows, and writes a label as a row."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pagesieve.indexer.sources.entries import Unusable
from pagesieve.indexer.sources.label_fields import LabelKeys, NotYesOrNo, to_label, written_pins
from pagesieve.indexer.sources.tables import MISSING
from pagesieve.indexer.tables.header import Header
from pagesieve.indexer.tables.table_file import Record, Table, TableFile, checked_records
from pagesieve.indexer.tables.unused import Unused
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.labels import ASPECTS, Label, topic_of
from pagesieve.store.labels.topics import topic_id

_SINGLE_TOPIC_COLUMNS = ("also_topics", "not_topics", "withdrawn")
_LABEL_COLUMNS = (*ASPECTS, "pinned", *_SINGLE_TOPIC_COLUMNS)
COLUMNS = ("url", *ASPECTS, "pinned", "from_set", *_SINGLE_TOPIC_COLUMNS, "download_id")
# No topic's id has brackets.
_NONE = "(none)"
_WITHDRAWN = "(withdrawn)"
# What people write for a page that has no topics.
_FOR_NONE = frozenset(
    {_NONE, "none", "no", "no topics", "(keine)", "keine", "nein", "keine themen"}
)
# The ids that a German or English spreadsheet turns into a number, a date or a truth value.
_MONTH = "(?:jan|feb|mar|mrz|apr|mai|may|jun|jul|aug|sep|oct|okt|nov|dec|dez)[a-z]*"
_NUMBER_OR_DATE = rf"(?:[\d-]|{_MONTH}-)*\d|\d+-{_MONTH}|\d+e-?\d+"
_NOT_KEPT_AS_TEXT = re.compile(f"{_NUMBER_OR_DATE}|true|false|wahr|falsch")


@dataclass(frozen=True, slots=True)
class LabelRow:
    """One row of a label file."""

    source: str
    sheet: str
    line: int
    columns: frozenset[str]
    """Those that its table has."""
    label: Label
    says_pinned: bool
    """Whether the `pinned` cell is filled in."""
    from_set: bool
    download_id: str


@dataclass(frozen=True, slots=True)
class LabelSheet:
    """A label file: the columns that it has, and the rows that say something."""

    columns: frozenset[str]
    rows: dict[str, LabelRow]
    """By page, with topics as they were written."""
    unused: Unused


def read_label_sheet(path: Path, to_page: Callable[[str], str]) -> LabelSheet:
    """Read a label file, or name its first bad row. `to_page` turns a URL into a page's id."""
    file = TableFile.read(path)
    rows: dict[str, LabelRow] = {}
    all_columns: frozenset[str] = frozenset()
    for table in _label_tables(file):
        names = table.header.known.values()
        columns = frozenset("topics" if name == "topic" else name for name in names)
        all_columns |= columns

        for record in checked_records([table]):
            with naming_line(record.source, record.line):
                row = _read_row(record, columns)
                if not _says_nothing(row):
                    first = rows.setdefault(to_page(record.cells["url"]), row)
                    _require_same_label(first, row)

    if not rows:
        raise PagesieveError(
            "{path} has no labels. Fill in relevant or topics for some rows.", path=path
        )
    return LabelSheet(all_columns, rows, file.unused())


def to_cells(page: str, label: Label, from_set: bool, download_id: str) -> list[str]:
    """Write a page's label in the order of COLUMNS."""
    return [
        page,
        _relevant_cell(label),
        _topics_cell(label),
        _pinned_cell(label),
        "yes" if from_set else "",
        _list_cell(label.also_topics),
        _list_cell(label.not_topics),
        _list_cell([aspect for aspect in label.withdrawn if topic_of(aspect)]),
        download_id,
    ]


@contextmanager
def naming_line(path: str, line: int) -> Iterator[None]:
    """Put the file and the line in front of an error."""
    try:
        yield
    except PagesieveError as error:
        raise PagesieveError(
            "{path} line {line}: {cause}", path=path, line=line, cause=error
        ) from None
    except NotYesOrNo as error:
        raise PagesieveError(
            "{path} line {line}: `{column}` must be yes, no or empty.",
            path=path,
            line=line,
            column=error.key,
        ) from None
    except Unusable as unusable:
        cause = unusable.detail or unusable.reason
        if str(cause).endswith("."):
            raise PagesieveError(
                "{path} line {line}: {cause}", path=path, line=line, cause=cause
            ) from None
        raise PagesieveError(
            "{path} line {line}: {cause}.", path=path, line=line, cause=cause
        ) from None


def _label_tables(file: TableFile) -> list[Table]:
    columns = (*COLUMNS, "topic")
    if tables := file.find_tables(columns, ["url"], _has_labels):
        return tables
    if file.find_tables(columns, ["url"]):
        raise PagesieveError(
            "{path} has no column named relevant or topics. Add one to its header row.",
            path=file.name,
        )
    raise PagesieveError(
        "{path} has no header row with {columns}. "
        "Name the columns above the first row, with , ; | or a tab between them.",
        path=file.name,
        columns="url",
    )


def _has_labels(header: Header) -> bool:
    return any(header.has(column) for column in (*ASPECTS, "topic", *_SINGLE_TOPIC_COLUMNS))


def _require_same_label(first: LabelRow, row: LabelRow) -> None:
    """Refuse two rows for one page that disagree."""
    if first is row or first.label.with_ids(topic_id) == row.label.with_ids(topic_id):
        return
    if first.sheet != row.sheet:
        raise PagesieveError(
            "Line {line} of the sheet {sheet} gives the same page another label."
            " Keep one row for it.",
            line=first.line,
            sheet=first.sheet,
        )
    raise PagesieveError(
        "Line {line} gives the same page another label. Keep one row for it.", line=first.line
    )


def _merge_topic_column(cells: dict[str, str]) -> None:
    """Add what a column named `topic` holds to `topics`."""
    if "topic" in cells:
        both = [cells.get("topics", ""), cells["topic"]]
        cells["topics"] = "|".join(cell for cell in both if cell)


def _says_nothing(row: LabelRow) -> bool:
    # In a download, a row without a label does say something: its cells were emptied.
    return not (row.label or row.label.withdrawn or row.download_id or row.says_pinned)


def _read_row(record: Record, columns: frozenset[str]) -> LabelRow:
    cells = record.cells
    _merge_topic_column(cells)
    filled = {name: cell for name, cell in cells.items() if cell.lower() not in MISSING}
    label_cells = tuple(filled.get(name, "") for name in _LABEL_COLUMNS)
    return LabelRow(
        source=record.source,
        sheet=record.sheet,
        line=record.line,
        columns=columns,
        label=_read_label(label_cells),
        says_pinned="pinned" in filled,
        from_set=filled.get("from_set", "").lower() == "yes",
        download_id=filled.get("download_id", "").lower(),
    )


@lru_cache(4096)  # Most rows of a file say the same as some other.
def _read_label(written: tuple[str, ...]) -> Label:
    """Read the cells of the _LABEL_COLUMNS."""
    cells = dict(zip(_LABEL_COLUMNS, written, strict=True))
    if cells["topics"].lower() in _FOR_NONE:
        cells["topics"] = "[]"
    for aspect in ASPECTS:
        if cells[aspect].lower() == _WITHDRAWN:
            cells[aspect] = ""
            cells["withdrawn"] += f"|{aspect}"
    return to_label(LabelKeys(**cells))


def _relevant_cell(label: Label) -> str:
    if "relevant" in label.withdrawn:
        return _WITHDRAWN
    if label.relevant is None:
        return ""
    return "yes" if label.relevant else "no"


def _topics_cell(label: Label) -> str:
    if "topics" in label.withdrawn:
        return _WITHDRAWN
    if label.topics is None:
        return ""
    if not label.topics:
        return _NONE
    return _list_cell(label.topics)


def _list_cell(names: Sequence[str]) -> str:
    cell = "|".join(names)
    if cell and cell in _FOR_NONE | MISSING:
        return f"{cell}|"  # It is a topic that happens to be called "none" or "na".
    if _NOT_KEPT_AS_TEXT.fullmatch(cell):
        return f"{cell}|"
    return cell


def _pinned_cell(label: Label) -> str:
    pins = written_pins(label)
    if isinstance(pins, list):
        return "|".join(pins)
    return "yes" if pins else "no"
