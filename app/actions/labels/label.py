"""Actions that put a label on a page or a set, and take it off again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pagesieve.app.actions.index.public_addresses import present_page
from pagesieve.app.actions.labels.corrections import typed_label
from pagesieve.indexer.rescoring.encoder_check import require_encoder_for
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.conflicts import Conflict, find_conflicts
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.pending_changes import PendingChanges
from pagesieve.store.labels.set_pages import keys_in
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.urls import BadUrl
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Labelled:
    """A label that was stored on a set or a URL, and what came of it."""

    target: str
    label: Label
    pages: int
    """How many indexed pages the label covers."""
    outranked: int = 0
    """How many of those keep a stronger label that differs."""
    new_topics: tuple[str, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    """Where the label of a set disagrees with that of another."""
    keep_own: int = 0
    """How many pages of a set keep a label of their own on what it judges, agreeing or not."""


def label(
    workspace: Workspace,
    target: str,
    *,
    relevant: bool | None = None,
    topics: Sequence[str] | None = None,
    also_topics: Sequence[str] = (),
    not_topics: Sequence[str] = (),
    pin: bool = False,
    replace: bool = False,
) -> Labelled:
    """Label a set or a URL.

    A label on a URL is always pinned: it overrides the model, at once and from now on.
    An aspect that is not given stays as it is or, with `replace`, is no longer judged.
    `topics` lists all topics. `also_topics` gives single topics, and says nothing about others.
    `not_topics` denies single topics, on a URL only.
    """
    judges_single_topics = bool(also_topics or not_topics)
    if relevant is None and topics is None and not judges_single_topics:
        raise PagesieveError(
            "The label says nothing. Give --relevant, --irrelevant, --topic or --no-topics."
        )

    set_or_page = _find_target(workspace, target)
    if not_topics and isinstance(set_or_page, PageSet):
        raise PagesieveError("A single topic is denied on a page. For a set, give --topic.")
    require_own(workspace, set_or_page)
    _require_encoder(workspace, set_or_page, pin)

    with workspace.database.transaction():  # A label that is refused leaves no new topic behind.
        known = workspace.topics()
        given = typed_label(
            known,
            id_of=known.find_unless_new,
            relevant=relevant,
            topics=topics,
            also_topics=also_topics,
            not_topics=not_topics,
        )
        if pin or not isinstance(set_or_page, PageSet):
            given = given.all_pinned()
        _store(workspace, set_or_page, given, replace)

    new_topics = tuple(known.added)
    if isinstance(set_or_page, PageSet):
        return _apply_to_set(workspace, set_or_page, target, given, new_topics)

    pages = decide_again(workspace, set_or_page)
    return Labelled(set_or_page, given, pages, new_topics=new_topics)


def label_conflicts(workspace: Workspace) -> list[Conflict]:
    """List the pairs of labelled sets that share pages and disagree on them, the largest first."""
    return find_conflicts(workspace, workspace.index().page_keys())


def clear_label(workspace: Workspace, target: str) -> Label | None:
    """Take the label off a set or a URL, and return it, or None if there was none.

    Where it was pinned, the model decides again.
    """
    set_or_page = _find_target(workspace, target)
    _require_encoder(workspace, set_or_page)
    index = workspace.index()
    labels = workspace.labels()
    if isinstance(set_or_page, PageSet):
        taken_off = labels.of_set(set_or_page) or None
        labels.clear_set(set_or_page)
        apply_pending(workspace, index)
    else:
        taken_off = labels.on_pages([set_or_page]).get(set_or_page)
        labels.clear_page(set_or_page)
        decide_again(workspace, set_or_page)
    return taken_off


def withdraw_label(workspace: Workspace, page: str, aspect: str) -> Labelled:
    """Take a page out of training in one aspect, whatever its sets say."""
    _require_encoder(workspace, page)
    workspace.labels().withdraw(page, aspect)
    pages = decide_again(workspace, page)
    return Labelled(page, Label(withdrawn=(aspect,)), pages)


def decide_again(workspace: Workspace, page: str) -> int:
    """Bring what Solr holds for a page in line with its label. Return 1 if it is indexed."""
    index = workspace.index()
    if not index.holds_decisions:  # The first re-score after `solr setup` applies it.
        return 0

    PendingChanges(workspace.database, index.name).add("page", [page])
    apply_pending(workspace, index, page)
    return len(index.get([page]))


def _find_target(workspace: Workspace, target: str) -> PageSet | str:
    """Return the set, or the id of the page, that somebody named."""
    if "/" in target:
        return present_page(workspace, target)

    try:
        return workspace.sets.find(workspace.index_name, target)
    except PagesieveError:
        # A bare host looks like a mistyped set, so it counts only if its home page is known.
        with suppress(BadUrl):
            page = typed_page(target)
            if workspace.labels().on_pages([page]) or workspace.index().get([page]):
                return page
        raise


def require_own(workspace: Workspace, target: PageSet | str) -> None:
    """Refuse a pin on another workspace's page, which would never take effect."""
    index = workspace.index()
    if isinstance(target, str) and index.holds_decisions:
        Ownership(workspace, index).require(target)


def _require_encoder(workspace: Workspace, target: PageSet | str, pin: bool = False) -> None:
    """Refuse a change to a pin if its pages cannot be judged again for lack of the encoder."""
    if isinstance(target, str):
        require_encoder_for(workspace, workspace.index(), [target])
    elif pin or workspace.labels().of_set(target).pinned:
        require_encoder_for(workspace, workspace.index(), target)


def _store(workspace: Workspace, target: PageSet | str, given: Label, replace: bool) -> None:
    labels = workspace.labels()
    if isinstance(target, PageSet):
        labels.label_set(target, given, replace)
    elif replace:
        labels.replace_on_page(target, given)
    else:
        labels.label_pages([(target, given)])


def _apply_to_set(
    workspace: Workspace,
    page_set: PageSet,
    typed_name: str,
    given: Label,
    new_topics: tuple[str, ...],
) -> Labelled:
    """Bring Solr in line with a set's new label, and find where other labels beat it."""
    index = workspace.index()
    apply_pending(workspace, index)

    labels = workspace.labels()
    batches = list(keys_in(workspace, index, page_set))
    pages = 0
    outranked = 0
    keep_own = 0
    for keys in batches:
        for holding in labels.of_pages(keys).values():
            pages += 1
            if _is_outranked(given, holding):
                outranked += 1
        for own in labels.on_pages([page for page, _site in keys]).values():
            if _holds_against(own, given):
                keep_own += 1

    conflicts = find_conflicts(workspace, batches, involving=page_set)
    return Labelled(
        target=typed_name,
        label=given,
        pages=pages,
        outranked=outranked,
        new_topics=new_topics,
        conflicts=tuple(conflicts),
        keep_own=keep_own,
    )


def _is_outranked(given: Label, holding: Label) -> bool:
    """Tell whether the label that holds for a page lacks something that its set was given."""
    if given.relevant is not None and given.relevant != holding.relevant:
        return True
    given_topics = set(given.given_topics())
    return not given_topics.issubset(holding.given_topics())


def _holds_against(own: Label, given: Label) -> bool:
    """Tell whether a page's own label still decides something that its set's label judges."""
    holding = set(own.withdrawn)
    holding.update(own.pinned if given.pinned else own.answers())

    if given.relevant is not None and "relevant" in holding:
        return True
    holds_on_topics = bool(holding - {"relevant"})
    return holds_on_topics and given.judges_topics()
