"""How sets, labels, dictionaries, models and evaluations read in a terminal."""

from __future__ import annotations

import textwrap
from itertools import groupby
from typing import TYPE_CHECKING

from pagesieve.app.cli.text import counted, label, table

if TYPE_CHECKING:
    from pagesieve.app.labelling import Labelled, SetInfo
    from pagesieve.app.learning import Evaluation, Trained
    from pagesieve.app.models import ModelInfo
    from pagesieve.store.dictionaries import Dictionary
    from pagesieve.training.evaluation import Quality, Score

RELEVANCE = "relevance"


def page_set(info: SetInfo) -> str:
    return "\n  ".join([f"{info.name}: {counted(info.pages)}, {label(info.label)}", *info.samples])


def labelled(result: Labelled) -> str:
    covers = f"It covers {counted(result.pages)}." if result.pages else "It covers no indexed page yet."
    outranked = f" A stronger label holds for {result.outranked:,} of them." if result.outranked else ""
    new_topics = f" Added to the topics: {', '.join(result.new_topics)}." if result.new_topics else ""
    return f"Labelled {result.target}: {label(result.label)}. {covers}{outranked}{new_topics}"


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
    facts = {
        "id": info.id,
        "languages": info.languages,
        "threshold": info.threshold,
        "topics": info.topics,
        **info.made,
    }
    facts.pop("validation", None)
    listed = {key: ", ".join(value) if isinstance(value, list | tuple) else value for key, value in facts.items()}
    lines = (
        textwrap.fill(f"  {key}: {value}", 100, subsequent_indent="    ") for key, value in listed.items() if value
    )
    return "\n".join([model_line(info), *lines])


def trained(result: Trained) -> str:
    info, checked = result.model, result.validation
    base, shares = info.made["base"], checked.base_weights
    lines = [
        f"Trained {model_line(info)}.",
        f"On held-out {checked.held_out}:",
        _quality(checked.new, checked.old, base),
    ]
    if checked.outliers:
        lines.append(f"Left out {counted(checked.outliers, 'outlier')}.")
    if any(shares.values()):
        lines.append(f"Share of {base}: {', '.join(f'{name or RELEVANCE} {x:.0%}' for name, x in shares.items())}.")
    elif base != "none":
        lines.append(f"{base} has no share in what these labels teach.")
    return "\n".join([*lines, *checked.notes, f"Apply it with `pagesieve rescore --model {info.name}`."])


def _scores(quality: Quality) -> dict[str, Score | None]:
    by_topic = {f"  {topic}": score for topic, score in quality.by_topic.items() if score.positive}
    largest = sorted(quality.by_site.items(), key=lambda entry: -entry[1].judged)[:10]
    by_site = {f"  on {site}": score for site, score in largest if score.positive and len(largest) > 1}
    if quality.relevance:
        return {RELEVANCE: quality.relevance, **by_site, "all topics": quality.topics, **by_topic}
    return {"all topics": quality.topics, **by_site, **by_topic}


def _quality(quality: Quality, old: Quality | None = None, old_name: str = "") -> str:
    before = {name: [score.f1] for name, score in _scores(old).items() if score} if old else {}
    rows = (
        [name, x.positive, x.judged, x.precision, x.recall, x.f1, *before.get(name, ())]
        for name, x in _scores(quality).items()
        if x
    )
    return table([["", "positive", "judged", "precision", "recall", "F1", *[f"F1 of {old_name}"] * bool(old)], *rows])


def evaluation(result: Evaluation) -> str:
    learned = f", leaving out {result.learned:,} that it has learned from" if result.learned else ""
    return f"{result.model} on {counted(result.pages, 'labelled page')}{learned}:\n{_quality(result.quality)}"
