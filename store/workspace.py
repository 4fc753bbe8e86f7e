"""A workspace: one folder's settings, database, models and Solr."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pagesieve.store.blacklist import Blacklist
from pagesieve.store.crawl.site_directory import SiteDirectory, cached_site_directory
from pagesieve.store.database import DATABASE_FILE, Database
from pagesieve.store.dictionaries import Dictionaries
from pagesieve.store.folders import HOME
from pagesieve.store.labels.label_store import Labels
from pagesieve.store.labels.sets import Sets
from pagesieve.store.labels.topics import Topics
from pagesieve.store.models import Models
from pagesieve.store.names import checked_name
from pagesieve.store.progress import Progress
from pagesieve.store.settings import read_settings

if TYPE_CHECKING:
    from pagesieve.store.editing.promotions import Promotions
    from pagesieve.store.editing.synonyms import Synonyms
    from pagesieve.store.local_solr.server import LocalSolr
    from pagesieve.store.solr.index import Index
    from pagesieve.store.solr.server import SolrServer


class Workspace:
    """A folder with its settings, database, models and Solr: the first argument of every action.

    Nothing is created or started until an action needs it.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        *,
        index: str | None = None,
        solr: str | None = None,
        progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self.folder = Path(folder).absolute()
        self.home = self.folder / HOME
        self.given_index = index
        self._given_solr = solr or os.environ.get("PAGESIEVE_SOLR")
        self.progress = progress

        self.database = Database(self.home / DATABASE_FILE)
        self.sets = Sets(self.database)
        self.dictionaries = Dictionaries(self.database)
        self.blacklist = Blacklist(self.database)
        self.load_settings()

    def load_settings(self) -> None:
        """Read the settings, at first and again once a restore has brought them."""
        self.settings = read_settings(self.folder)
        self.index_name = checked_name("index", self.given_index or self.settings.index)
        self.named_solr = self._given_solr or self.settings.solr
        self._site_directory = cached_site_directory(self.database, self.index_name)
        for made_from_settings in ("local_solr", "promotions"):
            vars(self).pop(made_from_settings, None)

    @property
    def id(self) -> str:
        """What Solr's records know the workspace by. A copy of its folder has the same."""
        rows = self.database.query("SELECT value FROM state WHERE key = 'workspace id'")
        return str(rows[0][0])

    @property
    def models(self) -> Models:
        """The models, as the index that is worked on sees them."""
        return Models(
            folder=self.home / "models",
            database=self.database,
            index=self.index_name,
            default_index=self.settings.index,
            progress=self.progress,
        )

    def labels(self, index: str | None = None) -> Labels:
        """Return the labels of an index, by default of the one that is worked on."""
        return Labels(self.database, index or self.index_name)

    def topics(self) -> Topics:
        """Return the topics, which all indexes share."""
        return Topics(self.database)

    def site_directory(self) -> SiteDirectory:
        """Return the display names and providers of the sites, as they are now."""
        return self._site_directory.get()

    @cached_property
    def synonyms(self) -> "Synonyms":
        """The rules for synonyms, which all indexes share."""
        from pagesieve.store.editing.synonyms import Synonyms

        return Synonyms(self.database)

    @cached_property
    def promotions(self) -> "Promotions":
        """The promoted pages of the index that is worked on."""
        from pagesieve.store.editing.promotions import Promotions

        return Promotions(self.database, self.index_name)

    @cached_property
    def local_solr(self) -> "LocalSolr":
        """The workspace's own Solr, which need not be installed or running."""
        from pagesieve.store.local_solr.server import LocalSolr

        return LocalSolr(self.home / "solr", memory=self.settings.solr_memory)

    def server(self) -> "SolrServer":
        """Return the Solr that was named, or else the local one, installed and started."""
        from pagesieve.store.solr.server import SolrServer

        if not self.named_solr or self.local_solr.is_named_by(self.named_solr):
            return SolrServer(self.local_solr.start(), home=self.local_solr.home)

        ca_file = ""
        if self.settings.solr_ca:
            ca_file = str(self.folder / self.settings.solr_ca)
        return SolrServer(self.named_solr, ca=ca_file)

    def index(self, name: str | None = None, create: bool = False) -> "Index":
        """Open an index, by default the one that is worked on.

        Only actions that add pages `create` one, so that a mistyped name is an error and not an
        empty result. They get no index that another tool built.
        """
        from pagesieve.store.solr.open_index import open_index

        self.database.require_restored()
        name = name or self.index_name
        server = self.server()
        is_local_default = server.local and name == self.settings.index
        if create or is_local_default:
            server.create_index(name)
        if create:
            self.database.remember(f"index:{name}", name)
            self.models.of_index(name).keep_in_use()
        return open_index(server, name, self.settings.fields, only_ours=create)
