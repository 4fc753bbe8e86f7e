"""How search results, and the verdicts on single pages, read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
    evidence,
    format_label,
    indented,
    tally,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.index.nearest_pages import NearPage
    from pagesieve.app.actions.index.why import Explanation
    from pagesieve.plugin.text.passages import PassageName
    from pagesieve.plugin.verdict import Verdict
    from pagesieve.store.solr.search.result import Hit, SearchResult

_RELEVANCE_IN_WORDS = {True: "relevant", False: "not relevant", None: "relevance not judged"}


def format_search_result(result: SearchResult) -> str:
    """Show how many pages were found, then a paragraph for each hit."""
    headline = f"{counted(result.total, 'hit')}." if result.total else "No hits."
    if result.topics:
        headline += f" Topics: {tally(result.topics)}."
    if len(result.languages) > 1:
        headline += f" Languages: {tally(result.languages)}."
    if result.more:
        headline += f" {result.more:,} more without --relevant."
    if result.suggestion:
        headline += f" Did you mean: {result.suggestion}"

    paragraphs = [headline]
    for hit in result.hits:
        lines = [hit.title, hit.url]
        if hit.source != hit.site:  # A bare name would mostly repeat the URL's host.
            lines.append(hit.source)
        lines += [_about_hit(hit), *_passage_lines(hit), hit.snippet]
        paragraphs.append(indented(lines))
    return "\n\n".join(paragraphs)


def format_verdict(verdict: Verdict | Explanation, other_language: bool = False) -> str:
    """Show a page's verdict, the words for and against it, and what meaning added."""
    if verdict.unclassified:
        outcome = f"unclassified: {verdict.unclassified}"
    else:
        outcome = _relevance_and_topics(verdict)

    lines = [verdict.url, outcome, _deciding_passage(verdict), *evidence(verdict.words)]
    return indented([*lines, _share_of_meaning(verdict, other_language)])


def format_explanation(explanation: Explanation) -> str:
    """Show a page's verdict with its model and label, or why it is not in the index."""
    if not explanation.indexed:
        return f"{explanation.url}\n  not in the index: {explanation.reason}"

    lines = [format_verdict(explanation, explanation.other_language)]
    if explanation.nearest:
        lines.append("nearest labelled pages:")
    for page in explanation.nearest:
        lines += _near_page_lines(page)

    lines.append(f"model: {explanation.model or 'not in this workspace'}")
    if explanation.label:
        line = f"label: {format_label(explanation.label)}."
        if explanation.label.pinned:
            line += " It decides, whatever the model says. The probability is still the model's."
        lines.append(line)
    if explanation.reason:
        lines.append(f"kept as it was: {explanation.reason}")
    return indented(lines)


def _about_hit(hit: Hit) -> str:
    """Give a hit's verdict, and say why it was found if that is not for its words."""
    verdict = _relevance_and_topics(hit)
    if hit.promoted:
        return f"{verdict}; recommended"
    if hit.match == "meaning":
        return f"{verdict}; similar in meaning"
    return verdict


def _passage_lines(hit: Hit) -> list[str]:
    """Name the passage that makes a hit relevant, and link to its page in a PDF."""
    if not hit.passage:
        return []
    return [f"Relevant section: {_passage_name(hit.passage)}", hit.passage_url]


def _deciding_passage(verdict: Verdict | Explanation) -> str | None:
    if not verdict.passage:
        return None
    return f"relevant section: {_passage_name(verdict.passage)}"


def _passage_name(passage: PassageName) -> str:
    if passage.pdf_page:
        return f"{passage.title} (page {passage.pdf_page})"
    return passage.title


def _share_of_meaning(verdict: Verdict | Explanation, other_language: bool) -> str | None:
    """Say what meaning added to the log-odds. A verdict that was given no words does not know."""
    if verdict.meaning is None:
        return "meaning: not used; the words settled it alone" if verdict.words else None

    line = f"meaning: {verdict.meaning:+.2f}"
    if other_language:
        return f"{line}; the page is in another language, so meaning alone judged it"
    if not verdict.words:
        return f"{line}; no word to show, as for a page in another language"
    return f"{line}, added to the words' weights"


def _near_page_lines(page: NearPage) -> list[str]:
    source = page.url or "an invented example of the starter's"
    return [
        f"  {page.similarity:.2f}  {page.title or 'no title'}",
        f"        {format_label(page.label)}",
        f"        {source}",
    ]


def _relevance_and_topics(verdict: Verdict | Hit | Explanation) -> str:
    text = _RELEVANCE_IN_WORDS[verdict.relevant]
    if verdict.relevance is not None:
        text += f" ({verdict.relevance:.2f})"
    if verdict.topics:
        text += f"; topics: {', '.join(verdict.topics)}"
    return text
