"""Makes the folders under .pagesieve, and clears them of what killed commands left."""

from contextlib import suppress
from pathlib import Path

HOME = ".pagesieve"
RESTORE_NOTE = "restoring.json"
"""The file that is in HOME from the start of a restore to its end."""


def make_folder(folder: Path) -> None:
    """Make a folder and its parents.

    A new .pagesieve is its owner's alone, for it holds password hashes and maybe closed pages.
    """
    for path in (folder, *folder.parents):
        if path.name == HOME:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            break
    folder.mkdir(parents=True, exist_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete the drafts of `atomic_file` in a folder. Whoever is writing one just now fails."""
    with suppress(OSError):
        for draft in folder.glob(".*.part"):
            draft.unlink()
