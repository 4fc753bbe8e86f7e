"""Gives the index of a backup another name, in all that the workspace says about it."""

import os
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.store.backup.manifest import DATABASE, WORKSPACE, Manifest
from pagesieve.store.database import Database
from pagesieve.store.settings import read_settings

_TABLES_BY_INDEX = """
    SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'index_name'
"""
# A key of `state` that is about an index is WHAT:INDEX. The others here are older than that rule.
_KEY_BY_INDEX = re.compile(r"(?P<what>demo |review |[^:]+:)(?P<index>\S+)")


@dataclass(frozen=True, slots=True)
class NewIndexName:
    """The name that an index has in a backup, and the one that it is restored under."""

    old: str
    new: str

    def of(self, index: str) -> str:
        """Return the name that any index of the backup is restored under."""
        return self.new if index == self.old else index

    def write_to_database(self, database: Database) -> None:
        """Rename the index in every table that has a column for it, and in `state`."""
        if self.new == self.old:
            return

        for (table,) in database.query(_TABLES_BY_INDEX):
            sql = f"UPDATE {table} SET index_name = ? WHERE index_name = ?"
            database.execute(sql, self.new, self.old)

        for (key,) in database.query("SELECT key FROM state"):
            match = _KEY_BY_INDEX.match(key)
            if match and match["index"] == self.old:
                new_key = match["what"] + self.new + key[match.end() :]
                database.execute("UPDATE state SET key = ? WHERE key = ?", new_key, key)

        sql = "UPDATE state SET value = ?1 WHERE key = 'index:' || ?1"
        database.execute(sql, self.new)

    def write_to_model(self, path: Path) -> None:
        """Rename the index in a model's record. The model keeps its id and its age."""
        from pagesieve.plugin.model import Model  # Slow to import.

        if self.new == self.old:
            return
        try:
            model = Model.load(path)
        except PagesieveError:  # It was damaged before the backup, and comes back as it was.
            return

        made = self._renamed_record(model.made)
        if made != model.made:
            before = path.stat()
            replace(model, made=made).save(path)
            path.chmod(before.st_mode)
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def _renamed_record(self, made: ModelRecord) -> ModelRecord:
        if made.index:
            made = msgspec.structs.replace(made, index=self.of(made.index))
        if made.sets:
            made = msgspec.structs.replace(made, sets=tuple(map(self._renamed_set, made.sets)))
        return made

    def _renamed_set(self, name: str) -> str:
        """Rename the index in the name of a set that is written as INDEX:NAME."""
        index, colon, plain_name = name.partition(":")
        return f"{self.of(index)}:{plain_name}" if colon else name


def new_index_name(backup: Path, manifest: Manifest, wanted: str | None) -> NewIndexName:
    """Choose the index that gets the wanted name: the default one, or else the only one."""
    default = read_settings(backup / WORKSPACE).index
    if not wanted or wanted == default:
        return NewIndexName(default, default)

    names = [*manifest.indexes, *manifest.foreign_indexes]
    if default in names or not names:
        old = default
    elif wanted in names:
        old = wanted
    elif len(names) == 1:
        (old,) = names
    else:
        raise PagesieveError(
            "The backup has several indexes, and none is its default one, which would be named"
            " {name!r}. Leave out --index.",
            name=wanted,
        )

    if wanted != old and (wanted in names or _is_recorded(backup / DATABASE, wanted)):
        raise PagesieveError(
            "The backup knows another index as {name!r}. Choose another name.", name=wanted
        )
    return NewIndexName(old, wanted)


def _is_recorded(database: Path, index: str) -> bool:
    """Tell whether a backup's database says anything about an index. Nothing is written."""
    with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as connection:
        for (table,) in connection.execute(_TABLES_BY_INDEX).fetchall():
            sql = f"SELECT 1 FROM {table} WHERE index_name = ?"
            if connection.execute(sql, (index,)).fetchone():
                return True

        keys = [key for (key,) in connection.execute("SELECT key FROM state")]
    return any(match["index"] == index for match in map(_KEY_BY_INDEX.match, keys) if match)
