"""Judges some pages of a large index, and lets no bad page hold up the others."""

import sqlite3
from collections.abc import Mapping, Sequence

from pagesieve.indexer.rescoring.rescorer import Rescorer
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


class PageByPage:
    """Judges pages by their text, with the model that is in use now."""

    def __init__(self, workspace: Workspace, index: Index) -> None:
        workspace.models.require_encoder()
        self._index = index
        self.summary = RescoreSummary(model=workspace.models.in_use())
        model = workspace.models.load(self.summary.model)
        self._rescorer = Rescorer(workspace, index, model, self.summary)

    def expect(self, versions: Mapping[str, int]) -> None:
        """Announce the pages that are judged next, with the version of each by its id."""
        if isinstance(self._index, ForeignIndex):
            self._index.expect_changes(versions)

    def judge(self, ids: Sequence[str]) -> dict[str, Exception]:
        """Judge the pages, and return why some could not be. A fault of the whole index is raised.

        A batch that fails is halved until the page to blame is alone.
        """
        try:
            self._rescorer.redo(ids)
        except sqlite3.Error:
            raise
        except Exception as error:
            self._index.commit()  # It fails if Solr is away.
            self._index.require_safe_updates()
            if len(ids) == 1:
                return {ids[0]: error}
        else:
            return {}

        middle = len(ids) // 2
        return self.judge(ids[:middle]) | self.judge(ids[middle:])
