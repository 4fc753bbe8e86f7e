"""How models, and the result of training one, read in a terminal."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import counted, table
from pagesieve.app.report.wording import RELEVANCE

if TYPE_CHECKING:
    from pagesieve.app.actions.models.models import ModelInfo
    from pagesieve.app.actions.models.train import Trained
    from pagesieve.app.actions.models.tree_rules import Rule
    from pagesieve.training.evaluation.quality import Quality, Score
    from pagesieve.training.evaluation.validation import Validation

_LINE_WIDTH = 100
_SITES_SHOWN = 10
_FACTS_NOT_SHOWN = ("validation", "base_id")


def format_model_line(info: ModelInfo) -> str:
    """Sum up in one line what a model judges and how it was made."""
    name = f"{info.name} (in use)" if info.in_use else info.name

    judges = []
    if info.relevance:
        judges.append("relevance")
    if info.topics:
        judges.append(counted(len(info.topics), "topic"))

    origin = f"{info.made.get('algorithm')} from {counted(info.made.get('pages', 0))}"
    if info.made.get("description"):
        origin = "from a description"
    if info.made.get("same_as_base"):
        origin += f", with the same verdicts as {info.made.get('base')}"

    return f"{name}: {' and '.join(judges)}; {origin}"


def format_model(info: ModelInfo) -> str:
    """List all that is recorded about a model."""
    facts = {
        "id": info.id,
        "languages": info.languages,
        "threshold": info.threshold,
        "topics": info.topics,
        **info.made,
    }

    lines = [format_model_line(info)]
    for name, value in facts.items():
        if isinstance(value, list | tuple):
            value = ", ".join(map(str, value))
        if value and name not in _FACTS_NOT_SHOWN:
            lines.append(textwrap.fill(f"  {name}: {value}", _LINE_WIDTH, subsequent_indent="    "))
    return "\n".join(lines)


def format_rule(rule: Rule) -> str:
    """Word a path through a decision tree: the terms that a page has, then those that it lacks."""
    present = [str(condition) for condition in rule.conditions if not condition.means_absent]
    absent = [condition.term for condition in rule.conditions if condition.means_absent]

    headline = rule.topic or "relevant"
    if present:
        headline += f" if {' and '.join(present)}"
    headline += f" ({rule.positive:,} of {counted(rule.pages)})"

    lines = [headline]
    if absent:
        lines += textwrap.wrap(f"unless {', '.join(absent)}", _LINE_WIDTH)
    return "\n    ".join(lines)


def format_trained(result: Trained) -> str:
    """Say how good a new model is, what it owes to its base, and how to apply it."""
    info = result.model
    validation = result.validation
    base = info.made["base"]

    lines = [f"Trained {format_model_line(info)}."]
    if validation.is_telling:
        lines += _validation_lines(validation, base)
    if validation.outliers:
        lines.append(f"Left {counted(validation.outliers, 'outlier')} out of learning.")

    if info.made.get("description"):
        lines.append("No label has tested it. `pagesieve review` finds the pages to label first.")
    else:
        lines += _base_lines(validation, base)

    lines += map(str, validation.notes)
    lines.append(f"Apply it with `pagesieve rescore --model {info.name}`.")
    return "\n".join(lines)


def _base_lines(validation: Validation, base: str) -> list[str]:
    """Say what the new model keeps of its base, and where it corrects that."""
    lines = []
    if any(validation.base_weights.values()):
        shares = [
            f"{topic or RELEVANCE} {share:.0%}" for topic, share in validation.base_weights.items()
        ]
        lines.append(f"Share of {base}: {', '.join(shares)}.")
    elif validation.base_weights:
        lines.append(f"{base} has no share in what these labels teach.")

    if validation.corrected:
        names = ", ".join(topic or RELEVANCE for topic in validation.corrected)
        lines.append(f"The labels correct {base} on pages like theirs, in: {names}.")
    return lines


def _validation_lines(validation: Validation, base: str) -> list[str]:
    """Tabulate the held-out scores, beside those of the base where it can be tested fairly."""
    lines = [
        f"On held-out {validation.held_out}:",
        _quality_table(validation.new, validation.old, base),
    ]
    if not validation.base_learned:
        return lines

    both = validation.side_by_side
    if both:
        lines.append(f"Beside {base}, on the {counted(both.pages)} that it has not learned from:")
        lines.append(_quality_table(both.new, both.old, base))
    else:
        lines.append(f"{base} has learned from all of these pages, so they cannot test it.")
    return lines


def _quality_table(quality: Quality, old: Quality | None, old_name: str) -> str:
    """Tabulate a model's scores, with the F1 of another model on the same pages."""
    header: list[object] = ["", "positive", "judged", "precision", "recall", "F1"]
    old_scores = {}
    if old:
        header.append(f"F1 of {old_name}")
        old_scores = _scores_by_row(old)

    rows = [header]
    for name, score in _scores_by_row(quality).items():
        if score is None:
            continue
        row: list[object] = [name, score.positive, score.judged]
        if score.positive == score.judged:  # No page can show that a find is wrong.
            row += ["", score.recall]
        elif score.positive:  # Without a page to find, the shares say nothing.
            row += [score.precision, score.recall, score.f1]
            if old_score := old_scores.get(name):
                row.append(old_score.f1)
        empty_cells = [""] * (len(header) - len(row))
        rows.append([*row, *empty_cells])
    return table(rows)


def _scores_by_row(quality: Quality) -> dict[str, Score | None]:
    """Name and order the rows. The sites stand under relevance or, without it, under the topics."""
    sites = sorted(quality.by_site.items(), key=lambda entry: -entry[1].judged)[:_SITES_SHOWN]
    by_site = {}
    if len(sites) > 1:  # A lone site would only repeat the total.
        by_site = {f"  on {site}": score for site, score in sites if score.positive}

    by_topic = {f"  {topic}": score for topic, score in quality.by_topic.items() if score.positive}

    if quality.relevance:
        return {RELEVANCE: quality.relevance, **by_site, "all topics": quality.topics, **by_topic}
    return {"all topics": quality.topics, **by_site, **by_topic}
