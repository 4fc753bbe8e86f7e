"""Tells which pages can test a model: those that nothing in it has learned from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from msgspec import UNSET

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import NO_KEYS
from pagesieve.plugin.text.counts import Counts, Flags
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.examples import Examples, labelled_examples
from pagesieve.training.data.page_identity import FormerAddresses, Identities, fingerprints


@dataclass(frozen=True, slots=True)
class Seen:
    """Why each page cannot test a model. A page has at most one reason."""

    learned: Flags
    """The model or a base of it learned from the page, at this address or an earlier one."""
    copies: Flags
    """The page has the text of such a page."""
    consulted: Flags
    """The page helped to choose a dictionary of the model's."""

    @property
    def any(self) -> Flags:
        return self.learned | self.copies | self.consulted


def seen_by(workspace: Workspace, model: Model, pages: Identities) -> Seen:
    """Find the pages that a model, any base in its chain or a dictionary of theirs has seen."""
    model = with_texts(workspace, model)
    learned = pages.with_address_in(model.learned_keys())
    copies = pages.among(model.learned_keys()) & ~learned
    consulted = pages.among(model.consulted_keys()) & ~learned & ~copies
    return Seen(learned, copies, consulted)


def unseen_pages(
    workspace: Workspace,
    models: Sequence[Model],
    pieces: Iterable[tuple[list[str], Counts]],
) -> list[str]:
    """List those pages of the workspace's index that can test all of these models."""
    urls: list[str] = []
    texts = [NO_KEYS]
    for some_urls, counts in pieces:
        urls += some_urls
        texts.append(fingerprints(counts))
    pages = Identities(urls, np.concatenate(texts), former_addresses(workspace, urls))

    seen = np.zeros(len(urls), bool)
    for model in models:
        seen |= seen_by(workspace, model, pages).any
    return list(compress(urls, ~seen))


def identify(
    workspace: Workspace,
    urls: Sequence[str],
    counts: Counts,
    sets: Sequence[str] = (),
) -> Identities:
    """Gather what pages of these sets, else of the workspace's index, are recognised by."""
    return Identities.of(urls, counts, former_addresses(workspace, urls, sets))


def former_addresses(
    workspace: Workspace,
    urls: Sequence[str],
    sets: Sequence[str] = (),
) -> FormerAddresses:
    """Look up the earlier URLs of pages of these sets, else of the workspace's index."""
    former: dict[str, list[str]] = {}
    for index in indexes_of(workspace, sets):
        former |= PageMoves(workspace.database, index).former_addresses(list(urls))
    return former


def indexes_of(workspace: Workspace, sets: Sequence[str]) -> list[str]:
    """Name the indexes that these sets lie in, else the workspace's own."""
    found = [workspace.sets.find(workspace.index_name, name, anywhere=True) for name in sets]
    indexes = dict.fromkeys(page_set.index for page_set in found)
    return list(indexes) or [workspace.index_name]


def with_texts(workspace: Workspace, model: Model) -> Model:
    """Add the texts that a model of format 1 or 2 lacks, from the pages that are still here."""
    if all(part.texts.size or not part.learned.size for part in model.parts):
        return model
    recorded = _recorded_pages(workspace, model)
    if recorded is None:
        return model

    _, pages = recorded
    parts = []
    for part in model.parts:
        if not part.texts.size:
            texts = pages.texts[pages.with_address_in(part.learned)]
            part = replace(part, texts=np.unique(texts))
        parts.append(part)
    return replace(model, parts=tuple(parts))


def training_pages(
    workspace: Workspace,
    model: Model,
    at_hand: Examples,
    identities: Identities,
) -> Examples | None:
    """Find the pages of a model's own run of training, at hand or where its record says."""
    own = model.parts[-1].learned
    if model.corrections and model.made.validation and model.made.validation.corrected:
        own = model.corrections[-1].words.learned
    found = at_hand.take(np.flatnonzero(identities.with_address_in(own)))
    recorded = _recorded_pages(workspace, model) if len(found) < len(own) else None
    if recorded:
        examples, pages = recorded
        found_there = examples.take(np.flatnonzero(pages.with_address_in(own)))
        if len(found_there) > len(found):
            found = found_there
    return found or None


def _recorded_pages(workspace: Workspace, model: Model) -> tuple[Examples, Identities] | None:
    """Read the labelled pages of the index and sets that a model was trained on."""
    index = model.made.index
    sets = model.made.sets
    if index is UNSET or sets is UNSET:
        return None

    sets = tuple(workspace.sets.present_names(index, sets))
    try:
        there = Workspace(
            workspace.folder,
            index=index,
            solr=workspace.named_solr,
            progress=workspace.progress,
        )
        examples = labelled_examples(there, sets)
    except PagesieveError:  # It was trained elsewhere, or its sets are gone.
        return None
    return examples, identify(there, examples.urls, examples.counts, sets)
