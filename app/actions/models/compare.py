"""The action that tries several dictionaries, learners or models on the same pages."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.models.compare_commands import commands_for
from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Flags
from pagesieve.store.dictionaries import Dictionary
from pagesieve.store.labels.topics import Topics
from pagesieve.store.names import unknown
from pagesieve.store.progress import Progress
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.examples import Examples, labelled_examples
from pagesieve.training.data.learnable_outputs import learnable_outputs
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.data.splits import Splitting
from pagesieve.training.data.unseen_pages import identify, seen_by
from pagesieve.training.dictionary.build import choose_terms
from pagesieve.training.dictionary.count_terms import count_terms
from pagesieve.training.dictionary.methods import METHODS
from pagesieve.training.dictionary.term_counts import TermCounts, WordRules
from pagesieve.training.evaluation.comparison import RANKINGS, Entry, Row, ranked, tested
from pagesieve.training.evaluation.predictions import Predictions, answered_by
from pagesieve.training.learners.grid import QUICK_ALGORITHMS
from pagesieve.training.method import Method
from pagesieve.training.plan import Plan
from pagesieve.training.train import train_model

NO_DICTIONARY = "none"
"""The method that builds no dictionary, so that the learner sees every word."""
_DEFAULT_METHODS = (NO_DICTIONARY, "chi2")


@dataclass(frozen=True, slots=True)
class Comparison:
    """`rows` are ranked by the F1 of `ranked_by`, on `pages` test pages."""

    rows: tuple[Row, ...]
    ranked_by: str
    training_pages: int
    pages: int
    left_out: int
    """Further test pages that a row or its dictionary learned from, or copies of them."""
    split: Splitting | None
    """None where the test pages were given."""
    commands: tuple[str, ...]
    """What makes the best row from all the pages of the training sets, or puts it to use."""


@recorded
def compare(
    workspace: Workspace,
    *,
    sets: Sequence[str] = (),
    test_sets: Sequence[str] = (),
    learners: Sequence[str | Method] = (),
    methods: Sequence[str] = (),
    dictionaries: Sequence[str] = (),
    models: Sequence[str] = (),
    size: int = 200,
    stemmer: str | None = None,
    by: str = "page",
    test: float = 1 / 3,
    seed: int = 0,
    rank: str | None = None,
    slow: bool = False,
) -> Comparison:
    """Train every learner with every dictionary on one split, and rank them. Nothing is saved.

    Any stored `models` are ranked with them. `methods` build dictionaries from the training side,
    and "none" is every word. `rank` is relevance, topics or macro.
    """
    splitting = Splitting(by, test, seed)
    sets = listed(sets)
    test_sets = listed(test_sets)
    _check_options(splitting, test_sets, rank, size)
    word_rules = WordRules(stemmer.lower()) if stemmer else WordRules()

    stored_models = {name: workspace.models.load(name) for name in listed(models)}
    stored_dictionaries = {name: workspace.dictionaries.load(name) for name in listed(dictionaries)}
    model_rows = [Row(name, model=name) for name in stored_models]
    learner_rows = []
    if learners or methods or stored_dictionaries or not stored_models:
        learner_rows = _learner_rows(listed(learners), listed(methods), list(stored_dictionaries))

    # Every row is tested on the same pages, so none of the rows may have seen them.
    split = splitting if learner_rows and not test_sets else None
    training, offered = _load_pages(workspace, sets, test_sets, split, trains=bool(learner_rows))
    identities = identify(workspace, offered.urls, offered.counts, test_sets or sets)
    unseen = _unseen(workspace, identities, training, stored_models.values())
    unseen, untestable = _outside_dictionaries(workspace, identities, unseen, stored_dictionaries)
    test_pages = offered.take(np.flatnonzero(unseen))

    topics = workspace.topics()
    outputs = _shared_outputs(stored_models.values(), training, topics)
    rank = _choose_ranking(rank, outputs, test_pages)
    experiment = _Experiment(
        training=training,
        test_pages=test_pages,
        topics=topics,
        outputs=outputs,
        rank=rank,
        models=stored_models,
        dictionaries=stored_dictionaries,
        untestable=untestable,
        word_rules=word_rules,
        dictionary_size=size,
        blacklist=workspace.blacklist.words(),
        slow=slow,
    )
    rows = experiment.run(model_rows + learner_rows, workspace.progress)

    return Comparison(
        rows=rows,
        ranked_by=rank,
        training_pages=len(training),
        pages=len(test_pages),
        left_out=len(offered) - len(test_pages),
        split=split,
        commands=commands_for(workspace, rows[0], sets=sets, size=size, stemmer=stemmer, slow=slow),
    )


@dataclass(kw_only=True)
class _Experiment:
    """Trains and tests all rows of a comparison under the same conditions."""

    training: Examples
    test_pages: Examples
    topics: Topics
    outputs: tuple[str, ...]
    rank: str
    models: dict[str, Model]
    dictionaries: dict[str, Dictionary]
    untestable: set[str]
    """The names of the stored dictionaries that were chosen from all test pages."""
    word_rules: WordRules
    dictionary_size: int
    blacklist: frozenset[str]
    slow: bool
    _built: dict[str, Dictionary] = field(default_factory=dict, init=False)

    def run(self, rows: Sequence[Row], progress: Callable[[Progress], None]) -> tuple[Row, ...]:
        """Test the rows and rank them. A row that fails says why, and the others go on."""
        entries: list[Entry] = []
        failures: dict[str, Message] = {}
        for number, row in enumerate(rows, start=1):
            row_progress = partial(_report_row, progress, f"{row.name} ({number} of {len(rows)})")
            if row.dictionary in self.untestable:
                row = replace(row, consulted=len(self.test_pages))
            try:
                entries.append(self._test(row, row_progress))
            except (PagesieveError, MemoryError) as error:
                failures[row.name] = _failure_message(error)
                entries.append((replace(row, failure=str(failures[row.name])), None))

        results = ranked(entries)
        best = results[0]
        if best.failure:
            raise PagesieveError(
                "Nothing could be compared. {name}: {failure}",
                name=best.name,
                failure=failures.get(best.name, best.failure),
            )
        return results

    def _test(self, row: Row, progress: Callable[[Progress], None]) -> Entry:
        """Train the row's model, unless it is a stored one, and measure it."""
        dictionary = self._dictionary_of(row)
        started = time.perf_counter()
        if row.learner:
            plan = Plan(row.learner, dictionary, blacklist=self.blacklist, slow=self.slow)
            model = train_model(self.training, plan, self.topics, progress).model
        else:
            model = self.models[row.name]

        predictions = Predictions.of(model, self.test_pages, self.topics, self.outputs)
        if all(predictions.unclassified):
            raise PagesieveError(
                "It can judge none of the {count:,} test pages ({reason}).",
                count=len(self.test_pages),
                reason=Message(str(predictions.unclassified[0])),
            )

        seconds = round(time.perf_counter() - started, 2)
        terms = len(dictionary.merged()) if dictionary else None
        return tested(replace(row, seconds=seconds, terms=terms), predictions, self.rank)

    def _dictionary_of(self, row: Row) -> Dictionary | None:
        """Return the row's dictionary, if any. That of a method is built once for all learners."""
        if row.dictionary in self.untestable:
            raise PagesieveError(
                "Its dictionary was chosen from all {count:,} test pages."
                " Build it from the training set alone, or try its --method.",
                count=len(self.test_pages),
            )
        if row.dictionary:
            return self.dictionaries[row.dictionary]

        method = row.method
        if method is None or method == NO_DICTIONARY:
            return None
        if method not in self._built:
            self._built[method] = choose_terms(
                method, self._term_counts, method, self.dictionary_size, self.blacklist
            )
        return self._built[method]

    @cached_property
    def _term_counts(self) -> TermCounts:
        return count_terms(self.training, self.word_rules)


def _report_row(report: Callable[[Progress], None], row_title: str, progress: Progress) -> None:
    """Pass progress on, with the row that it is about."""
    report(replace(progress, step=f"{progress.step} {row_title}"))


def _failure_message(error: PagesieveError | MemoryError) -> Message:
    if isinstance(error, PagesieveError):
        return error.message
    if str(error):  # NumPy says how much it asked for.
        return Message("{cause}", cause=error)
    return Message("It ran out of memory.")


def _check_options(
    splitting: Splitting, test_sets: Sequence[str], rank: str | None, size: int
) -> None:
    if test_sets and splitting != Splitting():
        raise PagesieveError(
            "--test-set names the test pages, so --by, --test and --seed do not apply."
            " Leave them out."
        )
    if rank is not None and rank not in RANKINGS:
        raise unknown("ranking", rank, RANKINGS)
    if size < 1:
        raise PagesieveError("A dictionary takes at least one term for each class. Raise --size.")


def _learner_rows(
    learners: Sequence[str | Method], methods: Sequence[str], dictionaries: Sequence[str]
) -> list[Row]:
    """Make a row for each learner with each method and with each stored dictionary."""
    for method in methods:
        if method != NO_DICTIONARY and method not in METHODS:
            raise unknown("method", method, [*METHODS, NO_DICTIONARY])
    if not methods and not dictionaries:
        methods = _DEFAULT_METHODS

    rows = []
    for learner in _distinct_learners(learners or list(QUICK_ALGORITHMS)):
        title = _title_of(learner)
        for method in dict.fromkeys(methods):
            words = "every word" if method == NO_DICTIONARY else method
            rows.append(Row(f"{title}, {words}", learner, method=method))
        for name in dictionaries:
            rows.append(Row(f"{title}, dictionary {name}", learner, dictionary=name))
    return rows


def _distinct_learners(learners: Sequence[str | Method]) -> list[Method]:
    """List each learner once. A name stands for that algorithm with its defaults."""
    distinct = []
    for given in learners:
        learner = Method(given) if isinstance(given, str) else given
        if learner not in distinct:
            distinct.append(learner)
    return distinct


def _title_of(learner: Method) -> str:
    """Name a learner with the options that tell it from the others."""
    title = str(learner)
    if learner.weights:
        weights = ",".join(f"{weight:g}" for weight in learner.weights)
        title += f" {weights}"
    if learner.max_pages:
        title += f" on {learner.max_pages:,} pages at most"
    return title


def _load_pages(
    workspace: Workspace,
    sets: Sequence[str],
    test_sets: Sequence[str],
    split: Splitting | None,
    trains: bool,
) -> tuple[Examples, Examples]:
    """Load the training pages, and the pages that are offered for testing."""
    if not trains:
        test_pages = labelled_examples(workspace, test_sets or sets)
        no_pages = test_pages.take(np.zeros(0, np.intp))
        return no_pages, test_pages
    if split:
        return split.sides(labelled_examples(workspace, sets))

    test_pages = labelled_examples(workspace, test_sets)
    training = labelled_examples(workspace, sets)
    test_urls = set(test_pages.urls)
    training_only = np.flatnonzero([url not in test_urls for url in training.urls])
    if not training_only.size:
        raise PagesieveError(
            "Every page to learn from is also a test page. Choose another --set or --test-set."
        )
    return training.take(training_only), test_pages


def _unseen(
    workspace: Workspace, pages: Identities, training: Examples, models: Iterable[Model]
) -> Flags:
    """Flag the test pages that are new to every stored model, and to the training pages."""
    training_keys = Identities.of(training.urls, training.counts).keys()
    seen = pages.among(training_keys)
    for model in models:
        seen |= seen_by(workspace, model, pages).any
    if seen.all():
        raise PagesieveError(
            "All {count:,} test pages were learned from, or are copies of such pages."
            " Choose another --test-set.",
            count=len(seen),
        )
    return ~seen


def _outside_dictionaries(
    workspace: Workspace, pages: Identities, unseen: Flags, dictionaries: Iterable[str]
) -> tuple[Flags, set[str]]:
    """Leave out the test pages that chose a dictionary, and name those that would leave none."""
    consulted = {name: pages.among(workspace.dictionaries.pages_of(name)) for name in dictionaries}
    fewest_pages_first = sorted(consulted, key=lambda name: int(consulted[name].sum()))

    untestable = set()
    for name in fewest_pages_first:
        remaining = unseen & ~consulted[name]
        if remaining.any():
            unseen = remaining
        else:
            untestable.add(name)
    return unseen, untestable


def _shared_outputs(models: Iterable[Model], training: Examples, topics: Topics) -> tuple[str, ...]:
    """Find the outputs that every stored model knows, and that the training pages can teach."""
    known = [set(answered_by(model, topics)) for model in models]
    if training:
        known.append(set(learnable_outputs(training)))
    return tuple(sorted(set.intersection(*known)))


def _choose_ranking(wanted: str | None, outputs: tuple[str, ...], test_pages: Examples) -> str:
    """Return the wanted ranking, or else the first that the test pages allow: relevance leads."""
    has_positives = (test_pages.targets(outputs) == 1).any(axis=0)
    testable = set()
    for output, has_positive in zip(outputs, has_positives, strict=True):
        if has_positive:
            testable.add("relevance" if output == RELEVANCE else "topics")

    candidates = [wanted] if wanted else list(RANKINGS)
    for rank in candidates:
        if RANKINGS[rank] in testable:
            return rank
    raise _cannot_rank(wanted)


def _cannot_rank(wanted: str | None) -> PagesieveError:
    if not wanted:
        return PagesieveError(
            "No test page is labelled with a class that all the candidates learn,"
            " so F1 cannot rank them. Choose other sets, another split or another --rank."
        )
    if RANKINGS[wanted] == "relevance":
        return PagesieveError(
            "No test page is labelled as relevant that all the candidates learn,"
            " so F1 cannot rank them. Choose other sets, another split or another --rank."
        )
    return PagesieveError(
        "No test page is labelled with a topic that all the candidates learn,"
        " so F1 cannot rank them. Choose other sets, another split or another --rank."
    )
