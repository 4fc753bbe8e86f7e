"""Makes a model from a sentence. `train` is the action that calls it."""

from dataclasses import replace
from importlib.metadata import version

from pagesieve.app.actions.models.models import ModelInfo, get_model
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.plugin.page import Page
from pagesieve.plugin.starter.written_pages import written_pages, written_vectors
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import count_pages
from pagesieve.plugin.text.stems import default_stemmer
from pagesieve.plugin.text.words import normalise, split_words
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.examples import Examples, background_of
from pagesieve.training.evaluation.validation import NOT_VALIDATED, Validation
from pagesieve.training.meaning.describe import UsualPages, described_part, with_part

MAX_DESCRIPTION = 600
"""Characters. The encoder would not read more."""
# With fewer pages in the index, the bundled ones show what a usual page is like.
_LEAST_PAGES = 40


def checked_description(typed: str) -> str:
    """Tidy a description, and raise if it has no word or is too long."""
    sentence = " ".join(normalise(typed).split())
    if len(sentence) > MAX_DESCRIPTION or not split_words(sentence):
        raise PagesieveError(
            "Describe the subject in a sentence of up to {most} characters.", most=MAX_DESCRIPTION
        )
    return sentence


def describe_model(
    workspace: Workspace, name: str, sentence: str, *, topic: str | None, base: str | None
) -> tuple[ModelInfo, Validation]:
    """Save a model in which the sentence says what is relevant, or else what has the topic.

    A topic is added to the base, by default the model in use. Relevance is added to none.
    """
    sentence = checked_description(sentence)
    base = base or (workspace.models.in_use() if topic else "none")
    base_model = None if base == "none" else workspace.models.load(base)
    output = RELEVANCE
    if topic:
        workspace.topics().refuse_near_miss(topic)
        output = workspace.topics().id_for(topic)

    blacklist = workspace.blacklist.words()
    indexed = _indexed_sample(workspace)
    languages = indexed.languages() if indexed else ()  # Without pages, it takes any language.
    blocked = None
    if blacklist:
        blocked = BlockedWords.of(blacklist, default_stemmer(next(iter(languages), "")))

    pages = _usual_pages(indexed, blocked)
    part = described_part(sentence, output, pages, workspace.models.vectors())
    model = with_part(base_model, part, languages)

    made = ModelRecord(
        description=sentence,
        words_only=False,
        pages=0,
        base=base,
        blocked=tuple(sorted(blacklist)),
        version=version("pagesieve"),
        base_id=base_model.id if base_model else None,
    )
    workspace.models.save(name, replace(model, blocked=blocked, made=made))
    if topic:
        workspace.topics().find_or_add(topic)

    validation = NOT_VALIDATED
    if not pages.are_indexed:
        note = "The index has too few pages to fit it to. Make it again once it has more."
        validation = replace(validation, notes=(note,))
    return get_model(workspace, name), validation


def _indexed_sample(workspace: Workspace) -> Examples | None:
    """Sample the index, unless it has too few pages."""
    indexed = background_of(workspace, with_labelled=True)()
    return indexed if indexed and len(indexed) >= _LEAST_PAGES else None


def _usual_pages(indexed: Examples | None, blocked: BlockedWords | None) -> UsualPages:
    """Give the indexed pages, or else the bundled ones, without the blocked words."""
    if indexed:
        counts = indexed.without_words(blocked).counts
        return UsualPages(counts, indexed.vectors(counts.openings), are_indexed=True)

    written = [Page(title=page.title, text=page.text, language="de") for page in written_pages()]
    counts = count_pages(written)
    if blocked:
        counts = blocked.taken_from(counts)
    return UsualPages(counts, written_vectors(), are_indexed=False)
