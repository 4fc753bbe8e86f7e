"""Actions that find the pages most worth a trainer's look, and settle their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.public_addresses import present_page
from pagesieve.app.actions.labels.label import Labelled, label, withdraw_label
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import count_pages
from pagesieve.plugin.text.stems import default_stemmer
from pagesieve.plugin.verdict import Evidence
from pagesieve.store.labels.labels import NO_LABEL, Label, aspect_of
from pagesieve.store.labels.topics import Topics
from pagesieve.store.workspace import Workspace
from pagesieve.training.calibration.blend import Blend
from pagesieve.training.data.examples import (
    Examples,
    NothingToLearn,
    background_of,
    no_labels,
    read_examples,
)
from pagesieve.training.data.folds import split_by_page
from pagesieve.training.data.found_pages import FoundPage, FoundPages, find_pages
from pagesieve.training.data.learnable_outputs import nothing_to_learn
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.learn import learn, outputs_taught
from pagesieve.training.method import Method
from pagesieve.training.plan import Plan
from pagesieve.training.review.corrective_pages import worth_a_correction
from pagesieve.training.review.select_pages import Pick, scored_pages, suspects, worth_a_label
from pagesieve.training.review.shortlist import ScoredLabels, are_scored_by, least_sure
from pagesieve.training.train import readable

# Of more unlabelled pages than this, a sample is taken.
_MAX_UNLABELLED = 50_000


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A page to look at: one whose label is suspect, or an unlabelled one that is worth a label."""

    kind: Literal["suspect", "unlabelled"]
    url: str
    site: str
    title: str
    label: Label
    topic: str | None
    probability: float
    """That of being relevant or, where `topic` is set, of having that topic."""
    words: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class _Reviewer:
    """The model that picks the pages of a review. It is never stored."""

    model: Model
    outputs: tuple[str, ...]
    """Those of the model's outputs that the review asks about."""
    examples: Examples | None
    """The labelled pages that new ones should differ from."""
    suspects: list[Pick]
    """The labelled pages whose labels it doubts most."""
    corrects_base: bool = True
    """New labels would correct the base, and not teach a new fit."""


def review(
    workspace: Workspace,
    *,
    sets: Sequence[str] = (),
    topic: str | None = None,
    base: str | None = None,
    limit: int = 20,
    words: int = 6,
) -> list[ReviewItem]:
    """List up to `limit` likely mislabelled pages, then as many that are most worth a label.

    It asks about relevance, or about one topic, and learns from the labels as they are now,
    without blocked words. Of many thousand pages, it reads those that their scores single out.
    """
    sets = listed(sets)
    for name in sets:
        workspace.sets.find(workspace.index_name, name)  # Refuses a mistyped name early.
    topics = workspace.topics()
    topic = topics.find(topic) if topic else None
    base_model = None if base == "none" else workspace.models.load(base)

    found = find_pages(workspace, sets, _MAX_UNLABELLED)
    scored = None if topic else ScoredLabels.of(found.labelled)
    if scored and base_model and scored.are_learned_by(base_model):
        reviewer, unlabelled = _from_shortlist(workspace, found, scored, base_model, limit)
    else:
        reviewer = _train_reviewer(workspace, sets, found, topic, base_model, limit)
        unjudged = _unjudged(found, [topics.surviving(output) for output in reviewer.outputs])
        if base_model and _corrects_stored_scores(reviewer, base_model, unjudged):
            unjudged = least_sure(unjudged, base_model, limit)
        unlabelled = read_examples(workspace, unjudged)

    model = reviewer.model
    blocked = _blocked_words(workspace, model.languages)
    if blocked:
        model = replace(model, blocked=blocked)

    worthwhile: list[Pick] = []
    if unlabelled:
        unlabelled = unlabelled.without_words(blocked)
        choose = worth_a_correction if reviewer.corrects_base else worth_a_label
        worthwhile = choose(unlabelled, reviewer.examples, model, reviewer.outputs, limit)

    items = _describe(workspace, model, "suspect", reviewer.suspects, words)
    items += _describe(workspace, model, "unlabelled", worthwhile, words)
    return items


def settle(
    workspace: Workspace,
    url: str,
    action: Literal["confirm", "move", "remove"],
    *,
    topic: str | None = None,
) -> Labelled:
    """Pin a page's label as it is, pin the opposite, or take the page out of training.

    It settles the page's relevance or, with `topic`, that one topic, and nothing else.
    """
    page = present_page(workspace, url)
    topics = workspace.topics()
    topic = topics.find(topic) if topic else None

    answer = _holding_label(workspace, page).with_implied(topics).answer(topic)
    if answer is None:
        raise PagesieveError(
            "{url} is not indexed with such a label, so there is none to {action}. Use `label`.",
            url=page,
            action=action,
        )

    if action == "remove":
        return withdraw_label(workspace, page, aspect_of(topic))
    if action == "move":
        answer = not answer

    if not topic:
        return label(workspace, page, relevant=answer)
    if answer:
        return label(workspace, page, also_topics=[topic])
    return label(workspace, page, not_topics=[topic])


def _holding_label(workspace: Workspace, page: str) -> Label:
    """Return the label that holds for a page, which is none unless it is indexed."""
    indexed = workspace.index().get([page]).get(page)
    if not indexed:
        return NO_LABEL
    return workspace.labels().of_page(indexed.key)


def _train_reviewer(
    workspace: Workspace,
    sets: Sequence[str],
    found: FoundPages,
    topic: str | None,
    base_model: Model | None,
    limit: int,
) -> _Reviewer:
    """Learn from the labels, on top of the base model. If they teach nothing, use that alone."""
    topics = workspace.topics()
    plan = Plan(base=base_model, background=background_of(workspace, found=None if sets else found))
    if base_model and not base_model.uses_meaning:  # Whoever chose it may have no encoder.
        plan = replace(plan, method=Method(words_only=True))

    try:
        labelled = read_examples(workspace, found.labelled)
        if not labelled:
            raise no_labels(workspace, sets)
        examples, blended = _learn(workspace, labelled, plan, topic)
    except NothingToLearn:
        if base_model is None:
            raise
        outputs = _outputs_in_question(base_model.outputs, topic, topics)
        return _Reviewer(base_model, outputs, examples=None, suspects=[])

    doubted = suspects(examples, blended.taught, blended.held_out, limit)
    is_fitted_anew = [not blended.base_weights.get(output) for output in blended.fitted.outputs]
    corrects_base = not any(is_fitted_anew)
    return _Reviewer(blended.model, blended.taught, examples, doubted, corrects_base)


def _from_shortlist(
    workspace: Workspace, found: FoundPages, labels: ScoredLabels, model: Model, limit: int
) -> tuple[_Reviewer, Examples | None]:
    """Judge by a model that has learned the labels. Also return the unlabelled candidates."""
    outputs = (RELEVANCE,)
    doubted = labels.doubted(limit)
    pinned = labels.pinned()
    unsure = least_sure(_unjudged(found, outputs), model, limit)

    pages = read_examples(workspace, [*doubted, *pinned, *unsure])
    if not pages:
        return _Reviewer(model, outputs, examples=None, suspects=[]), None

    candidates = pages.among(doubted).without_words(_blocked_words(workspace, model.languages))
    candidates, log_odds = scored_pages(candidates, model, outputs)
    picks = suspects(candidates, outputs, log_odds, limit)
    reviewer = _Reviewer(model, outputs, pages.among(pinned), picks, corrects_base=False)
    return reviewer, pages.among(unsure)


def _learn(
    workspace: Workspace, labelled: Examples, plan: Plan, topic: str | None
) -> tuple[Examples, Blend]:
    """Learn the outputs in question. Also return the pages as they were learned."""
    topics = workspace.topics()
    examples, _ = readable(labelled, plan.base)
    blocked = _blocked_words(workspace, examples.languages())
    examples = examples.without_words(blocked)
    plan = plan.changing_background(lambda pages: pages.without_words(blocked))
    pages = Identities.of(examples.urls, examples.counts)
    taught = outputs_taught(examples, pages, plan, topics)

    # Labels on topics alone do not turn a question about the base's relevance into another.
    asks_base = not topic and _judges_relevance(plan.base, examples)
    if not taught.all or (asks_base and RELEVANCE not in taught.all):
        raise nothing_to_learn(examples)

    blended = learn(
        examples,
        pages,
        taught.only(_outputs_in_question(taught.all, topic, topics)),
        plan,
        topics=topics,
        split=split_by_page,
        progress=workspace.progress,
    )
    return examples, blended


def _unjudged(found: FoundPages, outputs: Sequence[str]) -> list[FoundPage]:
    """List the pages that nobody has judged in these outputs. Of very many, take a sample."""

    def is_unjudged(label: Label) -> bool:
        return all(
            label.answer(output) is None and not label.withdraws(output) for output in outputs
        )

    return found.sample(is_unjudged, _MAX_UNLABELLED)


def _corrects_stored_scores(
    reviewer: _Reviewer, base_model: Model, pages: Sequence[FoundPage]
) -> bool:
    """Tell whether the reviewer only corrects the scores of relevance that these pages hold."""
    if reviewer.outputs != (RELEVANCE,):
        return False
    return reviewer.corrects_base and are_scored_by(pages, base_model)


def _judges_relevance(model: Model | None, examples: Examples) -> bool:
    """Tell whether a model judges the relevance of pages like these."""
    if model is None or RELEVANCE not in model.outputs:
        return False
    return model.knows_words_of(next(iter(examples.languages()), None))


def _blocked_words(workspace: Workspace, languages: Sequence[str]) -> BlockedWords | None:
    """Return the workspace's blocked words, stemmed as in the first of these languages."""
    words = workspace.blacklist.words()
    if not words:
        return None

    language = next(iter(languages), "")
    return BlockedWords.of(words, default_stemmer(language))


def _outputs_in_question(
    outputs: tuple[str, ...],
    topic: str | None,
    topics: Topics,
) -> tuple[str, ...]:
    """Choose the outputs for a topic. Without one, choose relevance or, failing that, all."""
    if not topic:
        return (RELEVANCE,) if RELEVANCE in outputs else outputs

    # A model may know the topic by the ids that were merged into it.
    matching = tuple(output for output in outputs if topics.surviving(output) == topic)
    if not matching:
        raise NothingToLearn(
            "Neither the labels nor the base teach the topic {topic!r}. Label some pages with it.",
            topic=topics.named(topic),
        )
    return matching


def _describe(
    workspace: Workspace,
    model: Model,
    kind: Literal["suspect", "unlabelled"],
    picks: list[Pick],
    most_words: int,
) -> list[ReviewItem]:
    """Add title, label and evidence to the picked pages. Drop those that have left the index."""
    indexed_pages = workspace.index().get([pick.url for pick in picks], text=True)
    keys = [indexed.key for indexed in indexed_pages.values()]
    labels = workspace.labels().of_pages(keys)
    topics = workspace.topics()

    items = []
    for pick in picks:
        if pick.url not in indexed_pages:
            continue
        page = indexed_pages[pick.url].page
        (words,) = model.evidence(count_pages([page]), pick.output, most_words)
        item = ReviewItem(
            kind=kind,
            url=page.url,
            site=page.site,
            title=page.title,
            label=labels.get(pick.url, NO_LABEL),
            topic=topics.surviving(pick.output) or None,
            probability=pick.probability,
            words=words,
        )
        items.append(item)
    return items
