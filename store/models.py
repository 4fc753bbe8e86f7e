"""The workspace's model files, and which of them each index has in use."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.starter import OLD_STARTER, STARTER, STARTER_WORDS
from pagesieve.store.database import Database
from pagesieve.store.folders import make_folder, remove_drafts
from pagesieve.store.names import checked_name, unknown
from pagesieve.store.progress import Progress

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model
    from pagesieve.store.vectors.kept import KeptVectors


# Bounds how many models stay in memory.
_LOADED_MODELS = 8


def _load(path: Path) -> "Model":
    return _load_cached(path, path.stat().st_mtime_ns)


@lru_cache(_LOADED_MODELS)
def _load_cached(path: Path, _written: int) -> "Model":
    """Load a file once. Its time is in the key, as a name may be removed and used again."""
    from pagesieve.plugin.model import Model

    return Model.load(path)


class Models:
    """The workspace's models, as one of its indexes sees them.

    All indexes share the files. The database remembers, for each index, the model in use, the
    previous one, and the coming one that a re-score is applying.
    """

    def __init__(
        self,
        folder: Path,
        database: Database,
        index: str,
        default_index: str,
        progress: Callable[[Progress], None],
    ) -> None:
        self._progress = progress
        self._folder = folder
        self._retired_folder = folder / "retired"
        self._database = database
        self._index = index
        self._default_index = default_index

    def of_index(self, index: str) -> "Models":
        """Return the same models as another index sees them."""
        return Models(self._folder, self._database, index, self._default_index, self._progress)

    def names(self) -> list[str]:
        """List the names of all models, the bundled ones too."""
        names = {path.stem for path in self._folder.glob("*.model")}
        return sorted(names | self.bundled().keys())

    def bundled(self) -> dict[str, Path]:
        """Return the files of the models that come with pagesieve, by their names here."""
        files = {"starter": STARTER, self.words_starter(): STARTER_WORDS}
        old_starter = self.old_starter()
        if old_starter:
            files[old_starter] = OLD_STARTER
        return files

    def words_starter(self) -> str:
        """Name the starter that needs no encoder. An older model may have taken its usual name."""
        return self._database.recall("name of starter-words") or "starter-words"

    def old_starter(self) -> str | None:
        """Name the starter of 0.2.0, which only a workspace from that time has."""
        return self._database.recall("name of starter-0.2") or None

    def path(self, name: str | None = None) -> Path:
        """Return the file of a model, by default of the one in use, or raise NotFound."""
        name = name or self.in_use()
        if name not in self.names():
            raise unknown("model", name, self.names())
        return self.bundled().get(name, self._folder / f"{name}.model")

    def load(self, name: str | None = None, keep_vectors: bool = True) -> "Model":
        """Load a model, by default the one in use. It judges by the workspace's vectors.

        Without `keep_vectors` it adds none to them, as befits pages that are not to be indexed.
        """
        from pagesieve.store.model_records import with_old_starter_named  # Slow to import.

        model = _load(self.path(name))
        model = with_old_starter_named(model, self.old_starter() or OLD_STARTER.stem)
        return model.with_vectors(self.vectors(keep_vectors))

    def require_encoder(self, name: str | None = None) -> None:
        """Fetch the encoder if a model needs it, so that a command stops before it has written.

        It is not loaded, as a command may find every vector kept.
        """
        from pagesieve.plugin.text.encoder_files import installed_encoder, is_installed

        self.path(name)  # Refuses an unknown name.
        if not is_installed() and self.load(name).uses_meaning:
            installed_encoder()

    def vectors(self, keep_new: bool = True) -> "KeptVectors":
        """Return the workspace's vectors."""
        from pagesieve.store.vectors.kept import KeptVectors  # NumPy is slow to import.

        return KeptVectors(self._database, self._progress, keep_new)

    def check_free(self, name: str) -> None:
        """Refuse a name that a new model cannot have."""
        checked_name("model", name)
        # Some file systems ignore letter case.
        taken = {other.casefold() for other in self.names()}
        taken.add("none")  # As in `--base none`.
        if name.casefold() in taken:
            raise PagesieveError(
                "The model name {name!r} is taken, and a model never changes. Choose another name.",
                name=name,
            )

    def save(self, name: str, model: "Model") -> None:
        """Add a model under a new name."""
        with self._database.transaction():  # It also keeps other commands out of the folder.
            self.check_free(name)
            make_folder(self._folder)
            remove_drafts(self._folder)
            model.save(self._folder / f"{name}.model")

    def remove(self, name: str) -> None:
        """Take a model off the list. Its file is retired, as pages may still hold its verdicts."""
        path = self.path(name)
        self._check_unused(name)

        # Its name may be given to another model, so nothing may go on referring to it.
        self._database.execute(
            "DELETE FROM state WHERE value = ?"
            " AND (key = 'model' OR key LIKE 'previous model:%' OR key LIKE 'coming model:%')",
            name,
        )
        try:
            model_id = _load(path).id
        except PagesieveError:  # A damaged file can judge no page.
            path.unlink()
        else:
            make_folder(self._retired_folder)
            path.replace(self._retired_path(model_id))

    def retired_ids(self) -> list[int]:
        """List the ids of the removed models whose files are still kept."""
        return [int(path.stem) for path in self._retired_folder.glob("*.model")]

    def load_retired(self, model_id: int) -> "Model | None":
        path = self._retired_path(model_id)
        return _load(path).with_vectors(self.vectors()) if path.exists() else None

    def delete_retired(self, model_id: int) -> None:
        self._retired_path(model_id).unlink(missing_ok=True)

    def in_use(self) -> str:
        """Name the index's model. A new index starts with that of the default index."""
        return (
            self._database.recall(f"model:{self._index}")
            or self._database.recall(f"model:{self._default_index}")
            or self._database.recall("model")
            or "starter"
        )

    def keep_in_use(self) -> None:
        """Record the index's model, so that it no longer follows the default index."""
        self._database.remember_once(f"model:{self._index}", self.in_use())

    def use(self, name: str) -> None:
        """Put a model in use in this index."""
        self.path(name)  # Refuses an unknown name.
        with self._database.transaction():
            if name != self.in_use():
                self._database.remember(f"previous model:{self._index}", self.in_use())
            self._database.remember(f"model:{self._index}", name)
            self._database.forget(f"coming model:{self._index}")

    def coming(self) -> str | None:
        """Name the model that a re-score has begun to apply, and has not put in use yet."""
        return self._database.recall(f"coming model:{self._index}") or None

    def announce(self, name: str) -> None:
        """Record the name of the coming model, or "" for none."""
        self._database.remember(f"coming model:{self._index}", name)

    def previous(self) -> str | None:
        """Name the model that was in use before the present one, if it still exists."""
        name = self._database.recall(f"previous model:{self._index}")
        return name if name in self.names() else None

    def newest_first(self) -> list[str]:
        """List the names by the age of their files, with the bundled models last."""
        return sorted(self.names(), key=self._time_added, reverse=True)

    def _time_added(self, name: str) -> int:
        if name in self.bundled():
            return 0
        return self.path(name).stat().st_mtime_ns

    def _check_unused(self, name: str) -> None:
        """Refuse to remove a bundled model, or one that any index has in use."""
        if name in self.bundled():
            raise PagesieveError("The model {name!r} is bundled and must stay.", name=name)
        if name == self.in_use():
            raise PagesieveError("The model {name!r} is in use and must stay.", name=name)

        sql = "SELECT key FROM state WHERE key LIKE 'model:%' AND value = ?"
        rows = self._database.query(sql, name)
        if rows:
            (key,) = rows[0]
            raise PagesieveError(
                "The model {name!r} is in use in the index {index!r} and must stay.",
                name=name,
                index=key.removeprefix("model:"),
            )

    def _retired_path(self, model_id: int) -> Path:
        return self._retired_folder / f"{model_id}.model"
