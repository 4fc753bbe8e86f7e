"""How the results of crawling, re-scoring, searching and classifying read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.text import by_reason, counted, tally

if TYPE_CHECKING:
    from pagesieve.indexer.crawl.plan import CrawlSummary
    from pagesieve.indexer.importer import ImportSummary
    from pagesieve.indexer.rescore import RescoreSummary
    from pagesieve.indexer.writer import Tally
    from pagesieve.plugin.verdict import Verdict
    from pagesieve.store.solr.search import Hit, SearchResult


def _indexed(summary: Tally, *more: str) -> str:
    head = f"Indexed {counted(summary.indexed)}, {summary.relevant:,} of them relevant."
    reasons = by_reason("Indexed but unclassified", summary.unclassified) + by_reason("Left out", summary.left_out)
    return "\n".join([" ".join([head, *filter(None, more)]), *reasons])


def crawled(summary: CrawlSummary) -> str:
    return _indexed(summary, f"Tried {counted(summary.fetched, 'URL')} in {summary.seconds:,.1f} s.")


def imported(summary: ImportSummary) -> str:
    new_topics = f"Added to the topics: {', '.join(summary.new_topics)}." if summary.new_topics else ""
    return _indexed(summary, f"{summary.labelled:,} came with a label.", new_topics)


def rescored(summary: RescoreSummary) -> str:
    return (
        f"{'Dry run of' if summary.dry_run else 'Re-scored with'} {summary.model}: {counted(summary.pages)},"
        f" {summary.relevant:,} relevant (+{summary.gained:,}, -{summary.lost:,}),"
        f" {summary.topics_changed:,} with other topics, {summary.unclassified:,} unclassified."
        f" {'Would write' if summary.dry_run else 'Wrote'} {counted(summary.written)}."
        + ("" if summary.dry_run else f" {summary.model} is the model in use.")
    )


def _judgement(judged: Verdict | Hit) -> str:
    relevant = {True: "relevant", False: "not relevant", None: "relevance not judged"}[judged.relevant]
    relevance = "" if judged.relevance is None else f" ({judged.relevance:.2f})"
    return f"{relevant}{relevance}{'; topics: ' * bool(judged.topics)}{', '.join(judged.topics)}"


def verdict(judged: Verdict) -> str:
    lines = [f"unclassified: {judged.unclassified}" if judged.unclassified else _judgement(judged)]
    for side, sign in (("for", 1), ("against", -1)):
        if words := [f"{word.word} {word.weight:+.2f}" for word in judged.words if word.weight * sign > 0]:
            lines.append(f"{side}: {', '.join(words)}")
    return "\n  ".join(filter(None, [judged.url, *lines]))


def found(result: SearchResult) -> str:
    hits = ("\n  ".join(filter(None, [hit.title, hit.url, _judgement(hit), hit.snippet])) for hit in result.hits)
    topics = f" Topics: {tally(result.topics)}." if result.topics else ""
    return "\n\n".join([f"{counted(result.total, 'hit')}.{topics}", *hits])
