"""The lines of a list, however it was saved, each knowing its place."""

import re
from dataclasses import dataclass
from pathlib import Path

from pagesieve.indexer.tables.table_file import TableFile
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
# A byte order mark, which joined files have in the middle, a zero-width space, and DOS's end mark.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a file, counted from 1."""

    source: str
    """The file and, if that has several, the sheet."""
    number: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.number}"

    def error(self, cause: Message) -> PagesieveError:
        """Make an error that names this line."""
        return PagesieveError(
            "{path}, line {line}: {cause}", path=self.source, line=self.number, cause=cause
        )


def read_lines(path: Path) -> list[Line]:
    """Read the lines of a file, or of all files in a folder, without blank lines and # comments."""
    lines = []
    for table_file in read_files(path):
        lines += filled_lines(table_file)
        for source, row in table_file.list_rows():
            lines.append(Line(source, row.line, "\t".join(row.cells)))
    return [line for line in lines if not line.text.lstrip().startswith("#")]


def read_files(path: Path) -> list[TableFile]:
    """Read a file, or all files of a folder."""
    return [TableFile.read(file) for file in list_files(path)]


def list_files(path: Path) -> list[Path]:
    """List the files of a folder, or else the path itself."""
    if not path.is_dir():
        return [path]

    files = []
    for file in sorted(path.iterdir()):
        # As in Nutch, which passes over Hadoop's .crc and _SUCCESS files. ~$ is Excel's lock.
        is_hidden = file.name.startswith((".", "_", "~$")) or file.name.endswith("~")
        if file.is_file() and not is_hidden:
            files.append(file)
    return files


def filled_lines(file: TableFile) -> list[Line]:
    """List the lines of a text file that are not blank."""
    texts = _LINE_BREAK.split(without_invisible(file.text))
    return [Line(file.name, number, text) for number, text in enumerate(texts, 1) if text.strip()]


def without_invisible(text: str) -> str:
    """Take out what nobody sees, and what would spoil an address."""
    return _INVISIBLE.sub("", text)
