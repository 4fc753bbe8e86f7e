"""Divides the outputs into relevance and topics, which are judged on different pages.

The two groups are fitted apart, and a learner returns both in one `Fitted`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pagesieve.plugin.model_part import RELEVANCE, ModelPart
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.training.data.examples import UNJUDGED, Examples, judged_together
from pagesieve.training.data.folds import Folds, Splitter

_RELEVANCE_FOLDS = 5
_TOPIC_FOLDS = 3


@dataclass(frozen=True, slots=True)
class Group:
    """Relevance, or all topics, with the pages that are judged in any of these outputs."""

    outputs: tuple[str, ...]
    rows: Rows
    """Where its pages are among all examples."""
    columns: Rows
    """Where its outputs are among all outputs."""
    examples: Examples
    truth: Flags
    """Pages by outputs. It holds only where `judged` does."""
    judged: Flags
    """Pages by outputs, as a page may be judged for some topics alone."""
    folds: Folds

    @property
    def is_relevance(self) -> bool:
        return RELEVANCE in self.outputs

    @property
    def sites(self) -> Rows:
        """The number of each page's site."""
        _, numbers = np.unique(self.examples.sites, return_inverse=True)
        return numbers

    def outputs_in_one_fold(self) -> list[str]:
        """List the outputs whose pages all lie in one fold, so that no fit without it has any."""
        outputs = []
        for output, has_it in zip(self.outputs, self.truth.T, strict=True):
            if len(np.unique(self.folds.of_page[has_it])) == 1:
                outputs.append(output)
        return outputs

    def take(self, pages: Rows) -> "Group":
        """Keep only these of the group's own pages."""
        return replace(
            self,
            rows=self.rows[pages],
            examples=self.examples.take(pages),
            truth=self.truth[pages],
            judged=self.judged[pages],
            folds=replace(self.folds, of_page=self.folds.of_page[pages]),
        )

    def fully_judged(self) -> Iterator["Group"]:
        """Split into groups in which every page is judged for every output."""
        for columns in judged_together(self.judged):
            rows = np.flatnonzero(self.judged[:, columns[0]])
            _, fold_of_page = np.unique(self.folds.of_page[rows], return_inverse=True)
            yield Group(
                outputs=tuple(self.outputs[column] for column in columns),
                rows=self.rows[rows],
                columns=self.columns[columns],
                examples=self.examples.take(rows),
                truth=self.truth[np.ix_(rows, columns)],
                judged=self.judged[np.ix_(rows, columns)],
                folds=Folds(fold_of_page, self.folds.held_out),
            )


@dataclass(frozen=True, slots=True)
class Fitted:
    """What a learner returns: new parts of a model, and how they do on pages they have not seen."""

    outputs: tuple[str, ...]
    parts: tuple[ModelPart, ...]
    held_out: Floats
    """Pages by outputs: the log-odds from a fit without the page's fold, or 0 if it is unjudged."""
    held_out_by: str
    """Whether the folds were made of "sites" or of "pages"."""
    without_evidence: Floats
    """The probability of each output for a page with no word that the fit knows."""
    thresholds: Floats
    notes: tuple[str, ...] = ()
    held_out_thresholds: Floats | None = None
    """Pages by outputs: the thresholds as chosen without the page's fold, if any are chosen."""
    untested: tuple[str, ...] = ()
    """The topics whose pages were all held out together. Their `held_out` is no, and no test."""


def untested_topics(groups: Sequence[Group]) -> tuple[str, ...]:
    """List the topics that these groups' folds cannot test."""
    outputs = [output for group in groups for output in group.outputs_in_one_fold()]
    return tuple(output for output in outputs if output != RELEVANCE)


def join_fitted(fits: Sequence[Fitted], page_count: int) -> Fitted:
    """Put fits of different outputs side by side. Without any, the result has no outputs."""
    if len(fits) == 1:
        return fits[0]

    outputs = [output for fit in fits for output in fit.outputs]
    order = np.argsort(outputs).astype(np.intp)
    held_out = np.hstack([np.zeros((page_count, 0)), *(fit.held_out for fit in fits)])
    without_evidence = np.concatenate([[], *(fit.without_evidence for fit in fits)])
    thresholds = np.concatenate([[], *(fit.thresholds for fit in fits)])
    by_sites = fits and all(fit.held_out_by == "sites" for fit in fits)
    return Fitted(
        outputs=tuple(sorted(outputs)),
        parts=tuple(part for fit in fits for part in fit.parts),
        held_out=held_out[:, order],
        held_out_by="sites" if by_sites else "pages",
        without_evidence=without_evidence[order],
        thresholds=thresholds[order],
        notes=tuple(note for fit in fits for note in fit.notes),
        untested=tuple(topic for fit in fits for topic in fit.untested),
    )


def groups_of(examples: Examples, outputs: tuple[str, ...], split: Splitter) -> Iterator[Group]:
    """Yield the group of relevance and then that of the topics, as far as they are outputs."""
    targets = examples.targets(outputs)
    first_topic = 1 if RELEVANCE in outputs else 0
    relevance = np.arange(first_topic)
    topics = np.arange(first_topic, len(outputs))

    for columns, fold_count in ((relevance, _RELEVANCE_FOLDS), (topics, _TOPIC_FOLDS)):
        if not columns.size:
            continue
        rows = np.flatnonzero((targets[:, columns] != UNJUDGED).any(axis=1))
        pages = examples.take(rows)
        answers = targets[np.ix_(rows, columns)]
        yield Group(
            outputs=tuple(outputs[column] for column in columns),
            rows=rows,
            columns=columns,
            examples=pages,
            truth=answers == 1,
            judged=answers != UNJUDGED,
            folds=split(pages, answers, fold_count),
        )
