"""Actions on the Solr server."""

from dataclasses import dataclass, field
from http import HTTPStatus

from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.summary import CopySummary
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.names import checked_name
from pagesieve.store.solr.check import Checkup, check_index, upgrade_advice
from pagesieve.store.solr.credentials import split_credentials, with_environment
from pagesieve.store.solr.foreign.field_mapping import ADDED
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.foreign.setup import Setup, add_fields
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.open_index import open_index, open_to_count
from pagesieve.store.solr.server import SolrServer
from pagesieve.store.solr.session import SolrDown, SolrError
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class SolrStatus:
    """Where Solr runs, and the number of pages in each of its `indexes`.

    `outdated` says what each index with an earlier schema is missing. Only the local Solr's
    user and password are told.
    """

    running: bool
    local: bool
    url: str | None
    version: str | None
    indexes: dict[str, int]
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    outdated: dict[str, str] = field(default_factory=dict)


def solr_status(workspace: Workspace) -> SolrStatus:
    """Tell where Solr runs and what it holds. A stopped Solr is not started."""
    if not workspace.named_solr and not workspace.local_solr.url():
        return SolrStatus(running=False, local=True, url=None, version=None, indexes={})

    server = workspace.server()
    indexes = [open_to_count(server, name) for name in server.indexes()]
    credentials = server.credentials if server.local else None
    return SolrStatus(
        running=True,
        local=server.local,
        url=server.url,
        version=server.about()[0],
        indexes={index.name: index.count() for index in indexes},
        user=credentials.user if credentials else None,
        password=credentials.password if credentials else None,
        outdated={index.name: upgrade_advice(index) for index in indexes if index.is_outdated},
    )


def start_solr(workspace: Workspace) -> SolrStatus:
    """Install and start the local Solr if none is named, and create the index."""
    workspace.server().create_index(workspace.index_name)
    return solr_status(workspace)


def stop_solr(workspace: Workspace) -> bool:
    """Stop the local Solr. False if it was not running."""
    stopped = workspace.local_solr.stop()
    if workspace.named_solr and not stopped:
        raise PagesieveError(
            "This workspace uses a Solr that pagesieve did not start. Stop it on its own server."
        )
    return stopped


def check_solr(workspace: Workspace) -> Checkup:
    """Find out what works on the index, what is slow, and why. Nothing is changed."""
    return check_index(workspace.index())


def set_up_solr(workspace: Workspace) -> Setup:
    """Add the fields for verdicts to an index that another tool built.

    For a schema that is edited by hand, return their XML instead.
    """
    index = workspace.index()
    if isinstance(index, ForeignIndex):
        return add_fields(index)

    own_fields = {name: name for name in ADDED}  # Our own index has them from the start.
    return Setup(index.name, own_fields)


@recorded
def copy_index(
    workspace: Workspace, source: str, *, model: str | None = None, allow_removals: bool = False
) -> CopySummary:
    """Judge and index the pages of another index, given by name or URL.

    Run again, it follows changes and deletions. A mass loss is held back unless `allow_removals`.
    """
    # Scoring is slow to import, and `solr status` has no need of it.
    from pagesieve.app.actions.index.add_pages import adding_pages
    from pagesieve.indexer.solr_copy import Copier

    workspace.models.require_encoder(model)  # It fails before the local Solr is started.
    own_server = workspace.server()
    server, name = _locate(workspace, own_server, source)

    if server.url != own_server.url:
        known_as = f"{server.url}/{name}"
        origin = _open_remote_index(workspace, server, name)
    elif name == workspace.index_name:
        raise PagesieveError(
            "The index {name!r} cannot be copied into itself. Name a new one with --index.",
            name=name,
        )
    else:
        # The local Solr's port changes, so an index on our own server goes by its name.
        known_as = name
        origin = open_index(server, name, workspace.settings.fields)

    with adding_pages(workspace, model) as (index, model_name):
        copier = Copier(workspace, workspace.models.load(model_name), index, known_as)
        return copier.copy(origin, allow_removals)


def _open_remote_index(workspace: Workspace, server: SolrServer, name: str) -> Index:
    """Open an index on another server, with advice that fits its URL if that fails."""
    url = f"{server.url}/{name}"
    try:
        return open_index(server, name, workspace.settings.fields)
    except SolrError as error:
        if error.status == HTTPStatus.UNAUTHORIZED:
            raise PagesieveError(
                "{url} needs the right user name and password."
                " Write them into its URL, as USER:PASSWORD@HOST.",
                url=url,
            ) from None
        if isinstance(error, SolrDown):
            raise PagesieveError(
                "{url} did not answer. Check the URL, and that its Solr is running.", url=url
            ) from None
        raise


def _locate(workspace: Workspace, own_server: SolrServer, source: str) -> tuple[SolrServer, str]:
    """Find the server and the name of the index that `source` names."""
    address, credentials = split_credentials(source)
    if "/" not in address and not credentials:
        return own_server, checked_name("index", source)

    url, name = _split_index_url(address)
    local = workspace.local_solr
    if not credentials and local.is_named_by(url):
        return SolrServer(local.start(), home=local.home), name

    ca = workspace.settings.solr_ca
    if ca:
        ca = str(workspace.folder / ca)
    server = SolrServer(url, ca=ca)
    if server.url == own_server.url and not credentials:
        return own_server, name

    # The password in the environment is for our own server, unless the URL names a user.
    server.session.auth = with_environment(credentials) if credentials else None
    return server, name


def _split_index_url(address: str) -> tuple[str, str]:
    """Split the URL of an index into that of its server, and its name."""
    plain = address.replace("/#/", "/")  # Solr's admin pages have a "#/" before the core.
    server_url, _, name = plain.rstrip("/").rpartition("/")

    if server_url.count("/") < 3:  # As many as in http://host/solr.
        raise PagesieveError(
            "{address!r} is no URL of an index. Write it like http://localhost:8983/solr/nutch.",
            address=address,
        )
    return server_url, name
