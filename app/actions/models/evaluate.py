"""The action that tests a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import UNSET

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.examples import Examples, background_of, labelled_examples
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.data.unseen_pages import Seen, identify, indexes_of, seen_by, training_pages
from pagesieve.training.evaluation import learning_curve as learning
from pagesieve.training.evaluation.confusion import Confusion, confusions_of
from pagesieve.training.evaluation.curves import Curves, curves_of
from pagesieve.training.evaluation.mistakes import Mistake, worst_mistakes
from pagesieve.training.evaluation.predictions import Predictions
from pagesieve.training.evaluation.quality import Quality
from pagesieve.training.method import Method
from pagesieve.training.plan import Plan

MAX_ERRORS = 1000
"""The most mistakes that one evaluation lists."""
# Bounds the topics that a note names.
_NAMED_TOPICS = 5


@dataclass(frozen=True, slots=True)
class Evaluation:
    """How well a model judges `pages` labelled pages."""

    model: str
    pages: int
    learned: int
    """Further pages that were left out, as the model has learned from them."""
    quality: Quality
    copies: int
    """Also left out: they have the text of a page that it learned from."""
    consulted: int
    """Also left out: they helped to choose its dictionary."""
    unclassified: dict[str, int]
    """How many of the `pages` it could not judge, by reason. They count as a no."""
    threshold: float | None
    confusion: dict[str, Confusion]
    """For "relevance" and "topics", as are the `curves`."""
    curves: dict[str, Curves]
    errors: tuple[Mistake, ...]
    learning_curve: tuple[learning.Step, ...]
    notes: tuple[str, ...]


@recorded
def evaluate(
    workspace: Workspace,
    model: str,
    *,
    sets: Sequence[str] = (),
    errors: int = 10,
    learning_curve: bool = False,
    slow: bool = False,
) -> Evaluation:
    """Compare a model's verdicts with the labels, on pages that it has not learned from.

    It lists the worst `errors` of relevance and of topics. The `learning_curve` trains up to five
    models.
    """
    if not 0 <= errors <= MAX_ERRORS:
        raise PagesieveError(
            "--errors lists from 0 to {limit:,} pages. Give a number in that range.",
            limit=MAX_ERRORS,
        )
    loaded = workspace.models.load(model)
    sets = listed(sets)
    topics = workspace.topics()

    examples = labelled_examples(workspace, sets)
    identities = identify(workspace, examples.urls, examples.counts, sets)
    seen = seen_by(workspace, loaded, identities)
    if seen.any.all():
        raise _nothing_unseen(model, seen)
    unseen = np.flatnonzero(~seen.any)

    predictions = Predictions.of(loaded, examples.take(unseen), topics)
    if all(predictions.unclassified):
        raise _nothing_judged(model, predictions)

    learned = training_pages(workspace, loaded, examples, identities)
    steps: tuple[learning.Step, ...] = ()
    if learning_curve:
        training = _pages_to_train_again(model, loaded, learned)
        plan = _plan_again(workspace, loaded, slow)
        test_pages = identities.take(unseen)
        plan = plan.changing_background(lambda pages: pages.without(test_pages.urls))
        _check_same_base(model, loaded, plan, test_pages)
        _check_same_dictionary(model, loaded, plan, test_pages)
        steps = learning.learning_curve(training, plan, predictions, topics, workspace.progress)

    mistakes = worst_mistakes(predictions, errors)
    return Evaluation(
        model=model,
        pages=len(predictions.examples),
        learned=int(seen.learned.sum()),
        quality=predictions.quality(),
        copies=int(seen.copies.sum()),
        consulted=int(seen.consulted.sum()),
        unclassified=dict(_count_unclassified(predictions)),
        threshold=float(loaded.thresholds[0]) if RELEVANCE in loaded.outputs else None,
        confusion=confusions_of(predictions),
        curves=curves_of(predictions),
        errors=_with_titles(workspace, sets, mistakes),
        learning_curve=steps,
        notes=tuple(_notes(predictions, learned)),
    )


def _nothing_unseen(name: str, seen: Seen) -> PagesieveError:
    """Build the error for a model that has seen all pages that should test it."""
    count = len(seen.any)
    if seen.consulted.any():
        return PagesieveError(
            "The model {name!r} or its dictionary has learned from all {count:,} of these pages,"
            " so they cannot test it."
            " Build the dictionary from the training set alone, and train again.",
            name=name,
            count=count,
        )
    if seen.copies.any():
        return PagesieveError(
            "The model {name!r} has learned from all {count:,} of these pages or from copies of"
            " them, so they cannot test it. Evaluate it on another --set or --index,"
            " or hold pages out with `sets split` and train again.",
            name=name,
            count=count,
        )
    return PagesieveError(
        "The model {name!r} has learned from all {count:,} of these pages,"
        " so they cannot test it. Evaluate it on another --set or --index,"
        " or hold pages out with `sets split` and train again.",
        name=name,
        count=count,
    )


def _nothing_judged(name: str, predictions: Predictions) -> PagesieveError:
    """Build the error for a model that left all test pages unclassified."""
    return PagesieveError(
        "The model {name!r} can judge none of the {count:,} pages that it has not learned from"
        " ({reason}). Evaluate it on another --set, or hold pages out with `sets split`.",
        name=name,
        count=len(predictions.examples),
        reason=Message(str(predictions.unclassified[0])),
    )


def _pages_to_train_again(name: str, model: Model, learned: Examples | None) -> Examples:
    """Return the pages that a learning curve trains on, or say why there can be none."""
    if model.made.same_as_base:
        raise PagesieveError(
            "{name!r} kept nothing from its labels, so it has no learning curve."
            " Train with --base none.",
            name=name,
        )
    if model.made.description:
        raise PagesieveError(
            "{name!r} was made from a sentence, and has no learning curve.", name=name
        )
    if not learned:
        raise PagesieveError(
            "The pages that {name!r} learned from are not in this workspace,"
            " so it cannot be trained again. Leave out --learning-curve.",
            name=name,
        )
    return learned


def _plan_again(workspace: Workspace, model: Model, slow: bool) -> Plan:
    """Plan a model's training again, with the base and dictionary that have those names now."""
    made = model.made
    # Cleaning is not repeated: the pages that it left out are not among those learned.
    plan = Plan(
        method=Method.of(made),
        precision=made.precision or None,
        recall=made.recall or None,
        blacklist=workspace.blacklist.words(),
        slow=slow,
        background=background_of(workspace),
    )

    if made.dictionary and made.dictionary in workspace.dictionaries.names():
        plan = replace(
            plan,
            dictionary=workspace.dictionaries.load(made.dictionary),
            consulted=workspace.dictionaries.pages_of(made.dictionary),
        )

    if made.base and made.base in workspace.models.names():
        plan = replace(plan, base=workspace.models.load(made.base))
    return plan


def _check_same_base(name: str, model: Model, plan: Plan, test_pages: Identities) -> None:
    """Refuse a learning curve if the model's base is gone, or its name now means another."""
    base_name = model.made.base
    if not base_name or base_name == "none":
        return

    if plan.base is not None:
        # Older models do not record their base's id.
        same_id = model.made.base_id in (UNSET, plan.base.id)
        if same_id and not test_pages.among(plan.base.seen_keys()).any():
            return
    raise PagesieveError(
        "The base {base!r} of {name!r} is gone or replaced, so it cannot be trained again."
        " Leave out --learning-curve.",
        base=base_name,
        name=name,
    )


def _check_same_dictionary(name: str, model: Model, plan: Plan, test_pages: Identities) -> None:
    """Refuse a learning curve if the dictionary is gone, or was built again from test pages."""
    dictionary_name = model.made.dictionary
    if not dictionary_name:
        return

    if plan.dictionary is None or test_pages.among(plan.consulted).any():
        raise PagesieveError(
            "The dictionary {dictionary!r} of {name!r} is gone or replaced, so it cannot be"
            " trained again. Leave out --learning-curve.",
            dictionary=dictionary_name,
            name=name,
        )


def _with_titles(
    workspace: Workspace, sets: Sequence[str], mistakes: Sequence[Mistake]
) -> tuple[Mistake, ...]:
    """Give each mistake its page's title, from the first of the sets' indexes that has the page."""
    urls = {mistake.url for mistake in mistakes}
    titles: dict[str, str] = {}
    for index_name in indexes_of(workspace, sets):
        missing = sorted(urls - titles.keys())
        if not missing:
            break
        titles |= workspace.index(index_name).titles(missing)
    return tuple(replace(mistake, title=titles.get(mistake.url, "")) for mistake in mistakes)


def _count_unclassified(predictions: Predictions) -> Counter[str]:
    """Count the pages that could not be judged, by reason."""
    return Counter(reason for reason in predictions.unclassified if reason)


def _notes(predictions: Predictions, learned: Examples | None) -> Iterator[str]:
    """Say what a reader must know before trusting the figures."""
    aspects = predictions.aspects()
    if not aspects:
        yield (
            "No label here judges what the model knows:"
            " one has only relevance, and the other only topics."
        )

    made = predictions.model.made
    if made.same_as_base:
        yield f"It judges exactly like {made.base}, and kept nothing from its own training pages."

    if learned:
        on_learned_site = np.isin(predictions.examples.sites, learned.sites)
        if on_learned_site.mean() > 0.5:
            yield (
                "Most of these pages are on sites that it learned from."
                " On other sites, expect less."
            )

    reasons = _count_unclassified(predictions)
    if reasons:
        counts = ", ".join(f"{reason} {pages:,}" for reason, pages in reasons.most_common())
        yield f"Pages that it could not judge count as a no: {counts}."

    if "topics" in aspects:
        unknown_topics = set(predictions.examples.topics()) - set(predictions.outputs)
        if unknown_topics:
            names = _name_a_few(sorted(unknown_topics))
            yield f"The figures leave out the topics that it does not know: {names}."


def _name_a_few(topics: Sequence[str]) -> str:
    names = ", ".join(topics[:_NAMED_TOPICS])
    others = len(topics) - _NAMED_TOPICS
    if others > 0:
        return f"{names} and {others} more"
    return names
