"""How sets read in a terminal."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
    format_label,
    indented,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.sets import SetInfo
    from pagesieve.app.actions.labels.split import Split
    from pagesieve.store.labels.labels import Label
    from pagesieve.store.labels.sets import SetRule

_TITLE_LENGTH = 100
_SITES_NAMED = 3  # One side of a split with more sites only counts them.


def format_set(info: SetInfo) -> str:
    """Show a set's size and label, and its first pages."""
    return indented([_headline(info), *info.samples])


def format_set_in_full(info: SetInfo) -> str:
    """Show a set's size, label and rule, and pages from all over it."""
    lines = [_headline(info), f"Index: {info.index}", f"Rule: {_as_options(info.rule)}"]
    for page in info.spread:
        lines.append(f"  {page.url}  {page.title[:_TITLE_LENGTH]}".rstrip())
    return "\n".join(lines)


def format_set_renamed(former_name: str, info: SetInfo) -> str:
    if former_name == info.name:
        return f"The set keeps its name, {info.name}."
    return f"The set {former_name} is now called {info.name}."


def format_set_removed(name: str, lost_label: Label) -> str:
    if lost_label:
        return f"Removed the set {name} and its label: {format_label(lost_label)}."
    return f"Removed the set {name}."


def format_split(split: Split) -> str:
    """Describe the training set and the test set, and warn if one of them lacks a class."""
    lines = []
    lacks_a_class = False
    for side in (split.train, split.test):
        line = f"{side.set}: {counted(side.pages)}"
        if side.relevant or side.irrelevant:
            line += f" ({side.relevant:,} relevant, {side.irrelevant:,} not)"
            if not (side.relevant and side.irrelevant):
                lacks_a_class = True
        lines.append(f"{line} from {_named_or_counted(side.sites)}")

    if split.left_out:
        lines.append(
            f"In neither: {counted(split.left_out)} of the test sites"
            " with a near-copy on a training site."
        )
    if lacks_a_class:
        lines.append(
            "One of the sets lacks relevant or irrelevant pages,"
            " so it cannot both teach and test relevance."
        )
    return "\n".join(lines)


def _named_or_counted(sites: Sequence[str]) -> str:
    if len(sites) <= _SITES_NAMED:
        return ", ".join(sites)
    return counted(len(sites), "site")


def _headline(info: SetInfo) -> str:
    size = counted(info.pages)
    if info.not_indexed:
        size += f" ({counted(info.not_indexed, 'listed URL')} not indexed)"
    return f"{info.name}: {size}, {format_label(info.label)}"


def _as_options(rule: SetRule) -> str:
    """Write a set's rule as the options of `sets add` that make it."""
    parts = [f"--url {shlex.quote(pattern)}" for pattern in rule.urls]
    parts += [f"--not-url {shlex.quote(pattern)}" for pattern in rule.not_urls]
    parts += [f"--site {shlex.quote(site)}" for site in rule.sites]
    parts += [f"--not-site {shlex.quote(site)}" for site in rule.not_sites]
    if rule.query:
        parts.append(f"--query {shlex.quote(rule.query)}")
    if rule.listed:
        parts.append("a list of pages")
    return " ".join(parts) or "every page"
