"""How sets, labels, dictionaries, models and evaluations read in a terminal."""

from __future__ import annotations

import textwrap
from itertools import groupby
from typing import TYPE_CHECKING

from pagesieve.app.cli.text import counted, table

if TYPE_CHECKING:
    from pagesieve.app.labelling import Labelled, SetInfo
    from pagesieve.app.learning import Evaluation
    from pagesieve.app.models import ModelInfo
    from pagesieve.store.dictionaries import Dictionary
    from pagesieve.store.labels import Label
    from pagesieve.training.evaluation import Quality


def _label(label: Label) -> str:
    relevant = {True: "relevant", False: "irrelevant", None: ""}[label.relevant]
    topics = "" if label.topics is None else f"topics: {', '.join(label.topics) or 'none'}"
    return "; ".join(filter(None, [relevant, topics])) + " (pinned)" * bool(label.pinned) or "no label"


def page_set(info: SetInfo) -> str:
    return "\n  ".join([f"{info.name}: {counted(info.pages)}, {_label(info.label)}", *info.samples])


def labelled(result: Labelled) -> str:
    covers = f"It covers {counted(result.pages)}." if result.pages else "It covers no indexed page yet."
    outranked = f" A stronger label holds for {result.outranked:,} of them." if result.outranked else ""
    new_topics = f" Added to the topics: {', '.join(result.new_topics)}." if result.new_topics else ""
    return f"Labelled {result.target}: {_label(result.label)}. {covers}{outranked}{new_topics}"


def dictionary_line(found: Dictionary) -> str:
    return f"{found.name}: {counted(len(found.terms), 'term')} by {found.method}, from {counted(found.pages)}"


def dictionary_start(found: Dictionary) -> str:
    classes = groupby(found.terms, lambda term: term.marks)
    best = ([f"  {marks}", ", ".join(term.spelling for term in list(terms)[:6])] for marks, terms in classes)
    return f"{dictionary_line(found)}. The best of each class:\n{table(best)}"


def dictionary(found: Dictionary) -> str:
    rows = ([x.marks, x.term, x.spelling, x.score, x.pages, x.sites] for x in found.terms)
    return table([["class", "term", "spelling", "score", "pages", "sites"], *rows])


def model_line(info: ModelInfo) -> str:
    knows = " and ".join(
        filter(None, ["relevance" * info.relevance, counted(len(info.topics), "topic") * bool(info.topics)])
    )
    made = f"{info.made.get('algorithm')} from {counted(info.made.get('pages', 0))}"
    return f"{info.name}{' (in use)' * info.in_use}: {knows}; {made}"


def model(info: ModelInfo) -> str:
    facts = {"id": info.id, "languages": info.languages, "topics": info.topics, **info.made}
    listed = {key: ", ".join(value) if isinstance(value, list | tuple) else value for key, value in facts.items()}
    lines = (
        textwrap.fill(f"  {key}: {value}", 100, subsequent_indent="    ") for key, value in listed.items() if value
    )
    return "\n".join([model_line(info), *lines])


def trained(info: ModelInfo) -> str:
    return f"Trained {model_line(info)}.\nApply it with `pagesieve rescore --model {info.name}`."


def _quality(quality: Quality) -> str:
    scores = {"relevance": quality.relevance, "all topics": quality.topics}
    scores |= {f"  {topic}": score for topic, score in quality.by_topic.items() if score.positive}
    rows = ([name, x.precision, x.recall, x.f1, x.positive, x.judged] for name, x in scores.items() if x)
    return table([["", "precision", "recall", "F1", "positive", "judged"], *rows])


def evaluation(result: Evaluation) -> str:
    learned = f", leaving out {result.learned:,} that it has learned from" if result.learned else ""
    return f"{result.model} on {counted(result.pages, 'labelled page')}{learned}:\n{_quality(result.quality)}"
