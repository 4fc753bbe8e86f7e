"""How the pages to review read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    evidence,
    format_label,
    indented,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.label import Labelled
    from pagesieve.app.actions.labels.review import ReviewItem


def format_review_heading(item: ReviewItem) -> str:
    """Say why pages like this one are listed, and which command answers for them."""
    if item.kind == "suspect":
        heading = (
            "Likely mislabelled."
            " Settle each with `review --confirm URL`, `--move URL` or `--remove URL`."
        )
        if item.topic:
            heading += f" Add `--topic {item.topic}`."
    elif item.topic:
        heading = (
            "Most worth a label."
            f" Answer for each with `label URL --also-topic {item.topic}`"
            f" or `--not-topic {item.topic}`."
        )
    else:
        heading = "Most worth a label. Give each one with `label URL`."
    return f"\n{heading}\n"


def format_review_item(item: ReviewItem) -> str:
    """Show a page's label beside what the model makes of the page."""
    aspect = item.topic or "relevant"
    judgement = f"{format_label(item.label)}; probability of {aspect} {item.probability:.2f}"
    return indented([item.url, item.title, judgement, *evidence(item.words)])


def format_settled(result: Labelled) -> str:
    outcome = format_label(result.label) if result.label else "out of training"
    return f"{result.target}: {outcome}"
