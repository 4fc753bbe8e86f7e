"""A whole run of training: clean, fit, build on the base, pick the threshold, and validate."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import Flags, Rows
from pagesieve.plugin.text.features import are_among
from pagesieve.store.labels.topics import Topics
from pagesieve.store.progress import Progress
from pagesieve.training.calibration.blend import MANY_YES, Blend
from pagesieve.training.calibration.thresholds import threshold_for
from pagesieve.training.data.examples import UNJUDGED, Examples, NothingToLearn
from pagesieve.training.data.folds import split_by_page, split_by_site
from pagesieve.training.data.learnable_outputs import nothing_to_learn
from pagesieve.training.data.outliers import find_outliers
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.data.single_label import without_parent_topics
from pagesieve.training.evaluation.predictions import Predictions
from pagesieve.training.evaluation.validation import (
    FEW_CORRECTIONS,
    NOT_MEASURED,
    HeldOut,
    Validation,
    notes_on_failure,
    notes_on_left_out,
    outputs_to_measure,
    relevance_curve,
    seen_by_base,
    side_by_side,
)
from pagesieve.training.learn import Outputs, fit_examples, learn, outputs_taught
from pagesieve.training.plan import Plan

# An output is fitted a second time if one labelled page in this many is new to the base. Fewer,
# such as 9 of 40,000, give no figure that is worth the wait.
_ONE_NEW_PAGE_IN = 4000


@dataclass(frozen=True, slots=True)
class TrainingRun:
    """A new model, with what it takes to measure it. Flags have an entry for each labelled page."""

    plan: Plan
    pages: Identities
    learned: Rows
    """The rows of the labelled pages that are no outliers."""
    examples: Examples
    """Those pages as the learner saw them."""
    outputs: Outputs
    blended: Blend
    held_out: HeldOut
    in_base: dict[str, Flags]
    """By output: a part that the model keeps of its base has seen the page."""
    in_dictionary: Flags
    notes: tuple[str, ...]

    @property
    def model(self) -> Model:
        return self.held_out.model

    @property
    def inherited(self) -> Flags:
        """The pages that the base's share in a taught output has seen."""
        seen = [self.in_base[output] for output in self.blended.taught]
        return np.asarray(np.any(seen, axis=0))

    @property
    def unseen(self) -> Flags:
        """The pages whose held-out scores owe nothing to the page itself."""
        return ~self.inherited & ~self.in_dictionary


def train_model(
    labelled: Examples,
    plan: Plan,
    topics: Topics,
    progress: Callable[[Progress], None],
) -> TrainingRun:
    """Learn from the labelled pages, on top of the plan's base."""
    plan = _with_fitting_base(plan)
    labelled, notes = readable(labelled, plan.base)
    labelled = _at_most(labelled, plan.method.max_pages)
    pages = Identities.of(labelled.urls, labelled.counts, plan.former_addresses)

    examples = labelled
    if plan.method.single_label:
        examples = without_parent_topics(examples, topics)
    blocked = BlockedWords.of(plan.blacklist, examples.stemmer()) if plan.blacklist else None
    examples = examples.without_words(blocked)
    plan = plan.changing_background(lambda pages: pages.without_words(blocked))

    outputs = _checked_outputs(examples, pages, plan, topics)
    notes += _notes_on_untaught(examples, outputs.all)

    learned = np.arange(len(examples))
    if plan.clean and outputs.plain:
        first_fit = fit_examples(examples, outputs.plain, plan, split_by_page, progress)
        learned = np.flatnonzero(~find_outliers(examples, outputs.plain, first_fit.held_out))
        examples = examples.take(learned)
        # The outliers may have been all that taught an output.
        outputs = _checked_outputs(examples, pages.take(learned), plan, topics)

    blended = learn(
        examples,
        pages.take(learned),
        outputs,
        plan,
        topics=topics,
        split=split_by_site,
        progress=progress,
    )
    notes += blended.fitted.notes

    single_label = plan.method.single_label
    if plan.base and outputs.fitted in ((), (RELEVANCE,)):  # The base's topics keep their rule.
        single_label = plan.base.single_label
    model = replace(blended.model, single_label=single_label, blocked=blocked)
    blended = replace(blended, model=model)

    run = TrainingRun(
        plan=plan,
        pages=pages,
        learned=learned,
        examples=examples,
        outputs=outputs,
        blended=blended,
        held_out=HeldOut.of(blended, labelled, learned),
        in_base=seen_by_base(blended, pages, topics),
        in_dictionary=pages.among(plan.consulted),
        notes=tuple(notes),
    )
    if plan.precision or plan.recall:
        run = _with_target(run)
    return _with_ancestry(run)


def validate(run: TrainingRun, topics: Topics, progress: Callable[[Progress], None]) -> Validation:
    """Measure a new model on unseen pages, and its base on those that are new to it too."""
    validation = Validation(
        held_out=run.blended.held_out_by,
        pages=len(run.learned),
        new=NOT_MEASURED,
        old=None,
        base_weights=run.blended.base_weights,
        corrected=run.blended.corrected,
        outliers=len(run.pages.urls) - len(run.learned),
        notes=(*run.notes, *notes_on_left_out(run.inherited, run.in_dictionary)),
        measured=int(run.unseen.sum()),
    )
    if not validation.measured:
        return validation

    outputs = outputs_to_measure(run.blended.taught, run.in_base, run.unseen)
    if untested := _untested_topics(run):
        outputs = tuple(output for output in outputs if output not in untested)
        validation = replace(validation, notes=(*validation.notes, *_notes_on_untested(untested)))
        targets = run.held_out.examples.targets(outputs)[run.unseen]
        if not (targets != UNJUDGED).any():
            return replace(validation, measured=0)

    predictions = run.held_out.predictions(run.unseen, outputs, topics)
    validation = replace(
        validation,
        new=predictions.quality(intervals=False),
        curve=relevance_curve(predictions),
        notes=(*validation.notes, *_notes_on_figures(run, predictions)),
    )
    base = run.plan.base
    if base is None:
        return validation

    base_knows = run.pages.among(base.seen_keys())
    new_to_both = run.unseen & ~base_knows
    base_learned = int((run.unseen & base_knows).sum())
    if not base_learned:
        both = side_by_side(predictions, base, topics)
        return replace(validation, old=both.old, side_by_side=both)
    if not new_to_both.any():
        return replace(validation, base_learned=base_learned)

    held_out = _knowing_the_same_sites(run, base_knows, topics, progress)
    both = side_by_side(held_out.predictions(new_to_both, outputs, topics), base, topics)
    return replace(validation, base_learned=base_learned, side_by_side=both)


def _untested_topics(run: TrainingRun) -> list[str]:
    """List the topics that neither a fit without their pages nor the base could have found."""
    blended = run.blended
    return [topic for topic in blended.fitted.untested if not blended.base_weights.get(topic)]


def _notes_on_untested(topics: list[str]) -> list[str]:
    """Name the topics that no figure covers, and say why."""
    names = ", ".join(topics)
    return [
        f"It has learned these topics, but could not be tested on them: {names}.",
        "Their labelled pages are too few, too alike or all on one site."
        " A dry run shows which pages get them.",
    ]


def _notes_on_figures(run: TrainingRun, predictions: Predictions) -> Iterable[str]:
    """Warn of poor figures, but not where a few labels were chosen for being hard."""
    if run.blended.corrected and len(predictions.examples) < FEW_CORRECTIONS:
        return ["So few labels say little about all pages. A dry run shows what they change."]
    return notes_on_failure(predictions)


def readable(examples: Examples, base: Model | None = None) -> tuple[Examples, list[str]]:
    """Leave out the pages that the model will not judge, with a note that counts them."""
    counts = examples.counts
    languages = {"", *examples.languages()}
    if base:
        languages.update(base.languages_by_meaning)
    kept = []
    for row, size in enumerate(counts.sizes()):
        if size and not counts.unreadable[row] and counts.languages[row] in languages:
            kept.append(row)

    if not kept:
        raise NothingToLearn("No labelled page has any text to learn from. Label others.")
    left_out = len(examples) - len(kept)
    if not left_out:
        return examples, []
    note = f"Left out {left_out:,} of the labelled pages: no text, links only or another language."
    return examples.take(np.array(kept)), [note]


def _at_most(examples: Examples, most: int | None) -> Examples:
    """Keep a fixed random choice of pages, in which each answer on relevance comes up."""
    if not most or most >= len(examples):
        return examples
    order = examples.shuffled_rows()
    answers = examples.targets([RELEVANCE])[order, 0]

    # The first page with each answer moves to the front: yes, then no, then unjudged.
    _, firsts = np.unique(answers, return_index=True)
    order = np.concatenate([order[firsts[::-1]], np.delete(order, firsts)])
    return examples.take(np.sort(order[:most]))


def _with_fitting_base(plan: Plan) -> Plan:
    """Leave out what the base knows of meaning, if the new model is to be of words alone."""
    if plan.base and not plan.uses_meaning:
        return replace(plan, base=plan.base.words_alone())
    return plan


def _checked_outputs(examples: Examples, pages: Identities, plan: Plan, topics: Topics) -> Outputs:
    """Find what the labels teach. Refuse options that are about anything else."""
    taught = outputs_taught(examples, pages, plan, topics)
    outputs = taught.all
    if not outputs:
        raise nothing_to_learn(examples)
    if (plan.precision or plan.recall) and RELEVANCE not in outputs:
        raise PagesieveError(
            "--precision and --recall set the threshold of relevance,"
            " which these labels don't teach."
        )
    if plan.method.single_label and taught.fitted in ((), (RELEVANCE,)):
        raise PagesieveError(
            "--single-label is about topics, which these labels don't teach. Leave it out."
        )
    return taught


def _notes_on_untaught(examples: Examples, outputs: tuple[str, ...]) -> list[str]:
    """Name the topics that are given to pages, but cannot be learned."""
    untaught = [topic for topic in examples.topics() if topic not in outputs]
    if not untaught:
        return []
    names = ", ".join(untaught)
    return [f"No page is labelled as lacking {names}, so it is not learned. Use --no-topics."]


def _with_target(run: TrainingRun) -> TrainingRun:
    """Set the threshold of relevance that reaches the wanted precision or recall."""
    target = run.examples.targets([RELEVANCE])[:, 0]
    if not (target == 1).any():
        note = "No page is labelled relevant, so the threshold stays that of the base."
        return replace(run, notes=(*run.notes, note))

    pages = run.unseen[run.learned] & (target != UNJUDGED)
    can_be_checked = (target[pages] == 1).any() and (target[pages] == 0).any()
    if not can_be_checked:
        pages = target != UNJUDGED

    probabilities = probabilities_of(run.blended.held_out[pages, 0])
    truth = target[pages] == 1
    threshold, note = threshold_for(probabilities, truth, run.plan.precision, run.plan.recall)
    if not can_be_checked:
        note = "Too few unseen pages are left to tell whether the threshold reaches its target."

    # Labels that only correct a base are no sample of all pages, and would let most of them in.
    keeps_base = run.blended.base_weights.get(RELEVANCE, RELEVANCE not in run.outputs.fitted)
    only_corrects = keeps_base and (target == 1).sum() < MANY_YES
    if only_corrects and run.plan.precision and threshold < run.model.thresholds[0]:
        threshold = float(run.model.thresholds[0])
        note = "So few labels cannot justify a lower threshold, so it stays that of the base."
    notes = (*run.notes, note) if note else run.notes
    return replace(run, held_out=run.held_out.with_threshold(threshold), notes=notes)


def _with_ancestry(run: TrainingRun) -> TrainingRun:
    """Record the pages that shaped the model but are in none of its parts.

    Those are outliers, pages that only set a threshold, and pages of bases that lost their share.
    """
    model = run.model
    base = run.plan.base
    keys = [base.seen_keys()] if base else []
    if base is None or base.id != model.id:
        keys.append(run.pages.keys())
    inherited = np.concatenate(keys)
    also_learned = np.unique(inherited[~are_among(inherited, model.seen_keys())])
    model = replace(model, also_learned=also_learned)
    return replace(run, held_out=replace(run.held_out, model=model))


def _knowing_the_same_sites(
    run: TrainingRun,
    base_knows: Flags,
    topics: Topics,
    progress: Callable[[Progress], None],
) -> HeldOut:
    """Hold out only pages on the sites that the base knows, or it would win for knowing them."""
    blended = run.blended
    labelled = run.held_out.examples
    on_known_site = np.isin(labelled.sites, labelled.sites[base_knows]) & run.unseen & ~base_knows
    has_share = any(part in blended.fitted.parts for part in run.model.parts)
    has_learned = has_share or blended.corrected
    if blended.held_out_by == "pages" or not has_learned or not on_known_site.any():
        return run.held_out

    # New labels are often on relevance alone, and then no topic need be fitted again.
    judged = (labelled.targets(run.outputs.all)[on_known_site] != UNJUDGED).sum(axis=0)
    is_worth_it = judged * _ONE_NEW_PAGE_IN >= len(labelled)
    outputs = run.outputs.only(tuple(compress(run.outputs.all, is_worth_it)))
    if not outputs.all:
        return run.held_out

    again = learn(
        run.examples,
        run.pages.take(run.learned),
        outputs,
        run.plan,
        topics=topics,
        split=split_by_page,
        progress=progress,
    )
    by_page = HeldOut.of(again, labelled, run.learned)
    log_odds = run.held_out.log_odds.copy()
    for output in outputs.all:
        scores = by_page.log_odds[on_known_site, again.model.outputs.index(output)]
        log_odds[on_known_site, run.model.outputs.index(output)] = scores
    return replace(run.held_out, log_odds=log_odds)
