"""Learns from labelled pages on top of a base: the steps that training and review share."""

from dataclasses import dataclass, replace

import numpy as np

from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.features import text_keys
from pagesieve.store.labels.topics import Topics
from pagesieve.store.progress import OnProgress
from pagesieve.training.calibration.blend import MANY_YES, Blend, blend
from pagesieve.training.calibration.usable_base import (
    is_about_another_subject,
    known_outputs,
    usable_base,
    without_corrections_from,
)
from pagesieve.training.data.examples import UNJUDGED, Examples
from pagesieve.training.data.folds import Splitter, split_by_page
from pagesieve.training.data.groups import Fitted, join_fitted
from pagesieve.training.data.learnable_outputs import with_both_classes
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.learners import load_learner
from pagesieve.training.learners.interface import Task
from pagesieve.training.meaning import presumed_negatives
from pagesieve.training.meaning.corrections import Corrected, correct
from pagesieve.training.meaning.second_opinion import with_meaning
from pagesieve.training.plan import Plan


@dataclass(frozen=True, slots=True)
class Outputs:
    """What labels can teach, by the way in which they teach it."""

    plain: tuple[str, ...]
    """A page is labelled with each, and one without."""
    presumed: tuple[str, ...]
    """Topics whose counter-examples are presumed."""
    correctable: tuple[str, ...]
    """The base knows each, and a page is labelled with it or without."""

    @property
    def fitted(self) -> tuple[str, ...]:
        return tuple(sorted(self.plain + self.presumed))

    @property
    def all(self) -> tuple[str, ...]:
        return tuple(sorted({*self.fitted, *self.correctable}))

    def only(self, wanted: tuple[str, ...]) -> "Outputs":
        """Leave out all but the wanted outputs."""
        return Outputs(
            plain=tuple(output for output in self.plain if output in wanted),
            presumed=tuple(output for output in self.presumed if output in wanted),
            correctable=tuple(output for output in self.correctable if output in wanted),
        )


def outputs_taught(examples: Examples, pages: Identities, plan: Plan, topics: Topics) -> Outputs:
    """Find out what the labels can teach."""
    plain = with_both_classes(examples)
    if not plan.is_default_recipe:
        return Outputs(plain, presumed=(), correctable=())

    base = None
    if plan.base:
        taught = (*plain, *examples.topics())
        base = usable_base(plan.base, examples, pages, taught, topics.surviving)
    known = known_outputs(base) if base else []

    # A topic that the base knows is corrected, unless the labels may be enough to replace it.
    candidates = []
    for topic in examples.topics():
        if topic not in known or (examples.targets([topic]) == 1).sum() >= MANY_YES:
            candidates.append(topic)
    presumed: list[str] = []
    if not plan.method.single_label:
        presumed = presumed_negatives.thinly_judged(candidates, examples, plan.background)

    correctable = []
    if plan.base and base:
        for output in plan.base.outputs:
            is_merged = topics.surviving(output) != output
            if not is_merged and (examples.targets([output]) != UNJUDGED).any():
                correctable.append(output)

    plain = tuple(output for output in plain if output not in presumed)
    return Outputs(plain, tuple(presumed), tuple(correctable))


def learn(
    examples: Examples,
    pages: Identities,
    outputs: Outputs,
    plan: Plan,
    *,
    topics: Topics,
    split: Splitter,
    progress: OnProgress,
) -> Blend:
    """Fit new parts, correct the base, and weigh the two against each other."""
    fits = [_fit_with_presumed(examples, topic, plan, progress) for topic in outputs.presumed]
    if outputs.plain:
        fits.append(fit_examples(examples, outputs.plain, plan, split, progress))
    fitted = _with_pages(join_fitted(fits, len(examples)), pages, plan)

    base = None
    if plan.base:
        base = without_corrections_from(plan.base, plan.learned_before)
        base = usable_base(base, examples, pages, fitted.outputs, topics.surviving)
    corrected = _corrected(base, examples, outputs, plan, split) if base else None

    blended = blend(
        fitted,
        examples,
        corrected,
        pages=pages,
        consulted=plan.consulted,
        few_labels_only_correct=plan.is_default_recipe,
    )
    model = blended.model
    # What the base keeps of relevance was measured with its own rule for long documents.
    by_passages = plan.is_default_recipe and RELEVANCE in model.outputs
    if base and blended.base_weights.get(RELEVANCE, RELEVANCE not in fitted.outputs):
        by_passages = base.by_passages
    model = replace(model, by_passages=by_passages, vectors=examples.vectors)
    return replace(blended, model=model, taught=outputs.all)


def fit_examples(
    examples: Examples,
    outputs: tuple[str, ...],
    plan: Plan,
    split: Splitter,
    progress: OnProgress,
) -> Fitted:
    """Run the plan's learner on the examples, without the base."""
    task = _task(examples, outputs, plan, split, progress)
    fitted = load_learner(plan.method.algorithm).fit(task)
    return with_meaning(fitted, task) if plan.uses_meaning else fitted


def _task(
    examples: Examples,
    outputs: tuple[str, ...],
    plan: Plan,
    split: Splitter,
    progress: OnProgress,
) -> Task:
    return Task(
        examples=examples,
        outputs=outputs,
        method=plan.method,
        dictionary=plan.dictionary,
        split=split,
        slow=plan.slow,
        progress=progress,
    )


def _fit_with_presumed(examples: Examples, topic: str, plan: Plan, progress: OnProgress) -> Fitted:
    """Fit one topic against presumed counter-examples, which the result shows no trace of."""
    with_presumed = presumed_negatives.with_presumed_negatives(
        examples, plan.background(), topic, plan.uses_meaning
    )
    task = _task(with_presumed, (topic,), plan, split_by_page, progress)
    fitted = load_learner(plan.method.algorithm).fit(task)
    # A page with no word of the topic must not get it, however many of the pages are ticked.
    thresholds = np.maximum(presumed_negatives.THRESHOLD, 2 * fitted.without_evidence)
    fitted = replace(fitted, thresholds=np.minimum(fitted.thresholds, thresholds).round(4))
    if plan.uses_meaning:
        fitted = with_meaning(fitted, task)

    (part,) = fitted.parts
    part = replace(part, learned=np.unique(text_keys(examples.urls)))
    return replace(fitted, parts=(part,), held_out=fitted.held_out[: len(examples)])


def _with_pages(fitted: Fitted, learned: Identities, plan: Plan) -> Fitted:
    """Record in each new part the texts that it learned, and its dictionary's other pages."""
    texts = np.unique(learned.texts)
    others = np.setdiff1d(plan.consulted, learned.keys())
    parts = tuple(replace(part, texts=texts, consulted=others) for part in fitted.parts)
    return replace(fitted, parts=parts)


def _corrected(
    base: Model, examples: Examples, outputs: Outputs, plan: Plan, split: Splitter
) -> Corrected:
    """Correct the base. If it is about another subject, take relevance from it instead."""
    in_use = base.without_unused()
    if not in_use.parts and not in_use.corrections:  # All of it is being learned again.
        return Corrected(base, np.zeros((len(examples), len(base.outputs))))

    scores = base.scores(examples.counts)
    dropped: tuple[str, ...] = ()
    if is_about_another_subject(base, scores.log_odds, examples):
        dropped = (RELEVANCE,)

    known = set(known_outputs(base)).difference(dropped)
    corrected = correct(
        base,
        scores,
        examples,
        [output for output in outputs.correctable if output in known],
        background=plan.background,
        split=split,
        by_meaning=plan.uses_meaning,
    )
    return replace(corrected, dropped=dropped)
