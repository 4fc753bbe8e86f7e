"""Which workspace may write to which pages of an index. A page has one owner.

A workspace claims the sites that it crawls. Where claims overlap, the nearest host and then the
longest path decide, as between sites. The first workspace also has all that nobody has claimed.
"""

import socket
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.sites import Scope, Site
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.folders import HOME
from pagesieve.store.labels.pin_mismatches import find_other_pin
from pagesieve.store.public_urls import is_file
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.owner_record import Owner, OwnerRecord
from pagesieve.store.solr.page_queries import keys_near
from pagesieve.store.solr.session import SolrDown, SolrError
from pagesieve.store.solr.upgrade.following import write_across_upgrade
from pagesieve.store.urls import host_of, origin_of
from pagesieve.store.workspace import Workspace

NOT_OURS = "belongs to another workspace"
_SAVE_ATTEMPTS = 5
"""How often an entry is sent before Solr counts as unable to record it."""


class Claims:
    """Finds the owner of a URL."""

    def __init__(self, owners: Sequence[Owner]) -> None:
        self._first = owners[0]
        self._by_id = {owner.id: owner for owner in owners}

        # Each owner stands as one site, so that the rules between sites decide between owners.
        sites = []
        self._removed_by: dict[str, Owner] = {}
        for owner in owners:
            starts = tuple(_with_host(start) for start in owner.starts)
            sites.append(Site(owner.id, starts))
            for url in owner.removed:
                self._removed_by[url] = owner
        self._scope = Scope(sites)

    def claimant(self, url: str) -> Owner | None:
        """Return the owner that has claimed or removed the page, if any has."""
        if url in self._removed_by:
            return self._removed_by[url]
        site = self._scope.site_of(_with_host(url))
        return self._by_id[site.name] if site else None

    def owner(self, url: str) -> Owner:
        """Return the page's claimant, or else the owner that came first."""
        return self.claimant(url) or self._first


class Ownership:
    """One workspace's view of the owners of an index, as Solr had them when this was made."""

    def __init__(self, workspace: Workspace, index: Index) -> None:
        self._workspace = workspace
        self._index = index
        self._id = workspace.id
        self._location = location_of(workspace)
        self._record = OwnerRecord(index.server, index.name)
        self._read()

    def owns(self, url: str) -> bool:
        """Tell whether this workspace may write to the page."""
        return not self.others or self._claims.owner(url).id == self._id

    def require(self, url: str) -> None:
        """Raise unless this workspace may write to the page."""
        if not self.owns(url):
            raise self.refusal(url)
        self.register()

    def refusal(self, url: str) -> PagesieveError:
        """Make the error for a page that belongs to another workspace."""
        return PagesieveError(
            "In the index {index!r}, {url} belongs to the workspace {owner}."
            " Work there, or run `solr take-over` here.",
            index=self._index.name,
            url=url,
            owner=self._claims.owner(url).name,
        )

    def register(self) -> None:
        """Enter this workspace in Solr's record, as every writer must before it writes.

        A copy of a workspace has its id. It takes the original's place only if no pin is lost.
        """
        if self._is_registered and self._own.name == self._location:
            return
        if self._may_be_a_copy():
            self._require_same_pins()
        self._update(lambda own: own)

    def claim(self, starts: Iterable[str]) -> None:
        """Claim those of the start URLs that take nothing from another workspace."""
        self.register()
        new_starts = [start for start in starts if start not in self._own.starts]
        free = [start for start in dict.fromkeys(new_starts) if self._is_free(start)]
        if free:
            self._update(lambda own: own.with_starts(free))

    def claim_hosts_of(self, urls: Iterable[str]) -> None:
        """Claim the hosts or folders of pages that come without a crawl, if they are nobody's."""
        self.register()
        unclaimed = [url for url in urls if not self.owns(url) and not self._claims.claimant(url)]
        self.claim(map(start_for, unclaimed))

    def share_removals(self) -> None:
        """Keep the workspace's removals and Solr's record of them alike.

        The record tells other workspaces what stays out, and this one too, should it be restored
        from an older backup.
        """
        self.register()
        removals = Removals(self._workspace.database, self._index.name)
        undone = removals.undone()
        removals.adopt(self._own.removed, self._own.removed_sites, but=undone)

        removed = removals.now()
        pages = tuple(sorted(url for url in removed.pages if self.owns(url)))
        sites = removed.definitions()
        if pages != self._own.removed or sites != self._own.removed_sites:
            self._update(lambda own: replace(own, removed=pages, removed_sites=sites))
        removals.forget_undone(undone)

    def take_over(self, starts: Sequence[str]) -> int:
        """Take all that the start URLs cover or, with none, the whole index.

        What the former owners had removed there stays out. Return how many removals those are.
        """
        taken = Scope([Site("", tuple(starts))])

        def is_taken(url: str) -> bool:
            return not starts or taken.site_of(url) is not None

        others = self.others
        adopted = self._adopt_removals(others, is_taken)

        new_starts = list(starts)
        for other in others:
            new_starts.extend(filter(is_taken, other.starts))
        self._update(lambda own: own.with_starts(new_starts))

        if starts:
            for other in others:
                kept_starts = tuple(url for url in other.starts if not is_taken(url))
                kept_removed = tuple(url for url in other.removed if not is_taken(url))
                self._record.save(replace(other, starts=kept_starts, removed=kept_removed))
        else:
            self._record.delete(others)

        self._read()
        self.share_removals()
        return adopted

    def _adopt_removals(self, others: Sequence[Owner], is_taken: Callable[[str], bool]) -> int:
        """Make the others' removals of what is taken over our own, and count them."""
        pages: list[str] = []
        sites: list[Site] = []
        for other in others:
            pages.extend(filter(is_taken, other.removed))
            for site in other.removed_sites:
                if not site.starts or any(map(is_taken, site.starts)):
                    sites.append(site)

        Removals(self._workspace.database, self._index.name).adopt(pages, sites)
        return len(pages) + len(sites)

    def _require_same_pins(self) -> None:
        """Raise if the index holds a pin that this copy of a workspace does not know."""
        url = find_other_pin(self._workspace, self._index, self.owns)
        if url:
            raise PagesieveError(
                "This workspace is a copy of {original}, which has since changed pins in the"
                " index {index!r}, such as that on {url}. Work there, or run"
                " `solr take-over --drop-pins` here.",
                original=self._own.name,
                index=self._index.name,
                url=url,
            )

    def _may_be_a_copy(self) -> bool:
        """Tell whether the workspace that Solr knows by our id may still be in use elsewhere."""
        if not self._is_registered or self._index.server.local:
            return False
        host, _, folder = self._own.name.partition(":")
        return host != socket.gethostname() or (Path(folder) / HOME).exists()

    def _is_free(self, start: str) -> bool:
        """Tell whether claiming a start URL would take nothing from another workspace."""
        if not self.others:
            return True
        if any(Site("", other.starts).starts_at(start) for other in self.others):
            return False

        claimed = replace(self._own, starts=(*self._own.starts, start))
        with_claim = Claims([claimed if owner is self._own else owner for owner in self._owners])
        table = CrawlTable(self._workspace.database, self._index.name)
        self._index.commit()  # A search misses what has only just been written.
        for url, _ in keys_near(self._index, [host_of(start)]):
            if self.owns(url) or with_claim.owner(url).id != self._id:
                continue
            # A page that this workspace crawled, and that nobody has claimed, is its own already.
            if self._claims.claimant(url) or not table.has_origin(origin_of(url)):
                return False
        return True

    def _read(self) -> None:
        """Read the owners from Solr. If this workspace is not among them, it counts as the last."""
        owners = []
        if not self._workspace.settings.sole_writer:
            owners = self._record.read()
        self.others = [owner for owner in owners if owner.id != self._id]

        own = next((owner for owner in owners if owner.id == self._id), None)
        self._is_registered = own is not None
        if own is None:
            # Whatever this machine's clock says, it comes after the others.
            since = time.time()
            for owner in owners:
                since = max(since, owner.since + 1)
            own = Owner(self._id, self._location, since)
            owners.append(own)

        self._own = own
        self._owners = owners
        self._claims = Claims(owners)

    def _update(self, change: Callable[[Owner], Owner]) -> None:
        """Change this workspace's entry. Its other commands wait meanwhile."""
        if self._workspace.settings.sole_writer:
            return

        def update() -> None:
            self._read()
            changed = change(self._own)
            self._save(replace(changed, name=self._location))

        with FileLock(self._workspace.home / "owner.lock"):
            write_across_upgrade(self._index, update)

    def _save(self, owner: Owner) -> None:
        """Store an entry, and read it back: of two that arrive at once, Solr may drop one."""
        cause: Message | str = Message("it forgets the record")
        for _ in range(_SAVE_ATTEMPTS):
            try:
                self._record.save(owner)
            except SolrDown:
                raise
            except SolrError as error:
                cause = str(error).rstrip(".")  # It is quoted inside a sentence.
                continue
            self._read()
            if self._is_registered and self._own == owner:
                return

        raise PagesieveError(
            "Solr cannot record who writes to the index {index!r} ({cause})."
            " Let it write to the index's configuration or, if no other workspace writes there,"
            " set sole_writer = true in pagesieve.toml.",
            index=self._index.name,
            cause=cause,
        )


def location_of(workspace: Workspace) -> str:
    """Name a workspace's machine and folder, as Solr's record does."""
    return f"{socket.gethostname()}:{workspace.folder}"


def start_for(url: str) -> str:
    """Return what to claim for a page that is on no site: its host, or a file's folder."""
    if is_file(url):
        folder, _, _ = url.rpartition("/")
        return f"{folder}/"
    return f"{origin_of(url)}/"


def _with_host(url: str) -> str:
    """Give a file's URL a made-up host. Sites cover only the web, so they match no other."""
    if is_file(url):
        return url.replace("file://", "http://files.invalid", 1)
    return url
