"""The note by which a restore that was interrupted knows its own work when it is run again."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.store.folders import RESTORE_NOTE


@dataclass(frozen=True, slots=True)
class RestoreNote:
    """What a restore does. Two notes are equal if they say the same but for the new id."""

    backup: str
    """The checksum of the backup's manifest."""
    solr: str
    """The URL without its password, or nothing for the local Solr."""
    index: str
    """The name that the default index gets."""
    workspace_only: bool
    new_id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)
    """What Solr's records are to know the restored workspace by."""


def read_note(home: Path) -> RestoreNote | None:
    """Read the note of a restore that has not ended, if there is one."""
    try:
        return msgspec.json.decode((home / RESTORE_NOTE).read_bytes(), type=RestoreNote)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def write_note(home: Path, note: RestoreNote) -> None:
    with atomic_file(home / RESTORE_NOTE) as file:
        file.write(msgspec.json.encode(note))


def delete_note(home: Path) -> None:
    (home / RESTORE_NOTE).unlink()
