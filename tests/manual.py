"""Reads the manual's examples, and runs them as a user would."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import pagesieve
from pagesieve.app.cli.main import cli

ROOT = Path(__file__).parents[1]
EXAMPLE_SITE = "https://www.example.org/"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def read(page):
    """Reads a page, or one section with its subsections, as in "operator.md#crawl"."""
    name, _, anchor = str(page).partition("#")
    text = (ROOT / "docs" / name).read_text()
    if not anchor:
        return text

    headings = list(re.finditer("^(##+) (.*)", text, re.MULTILINE))
    (heading,) = [found for found in headings if anchor_of(found[2]) == anchor]
    for later in headings[headings.index(heading) + 1 :]:
        if len(later[1]) <= len(heading[1]):
            return text[heading.start() : later.start()]
    return text[heading.start() :]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def follow(page, folder, instead=()):
    """Runs a page's commands in this process, but starts and stops no server.

    `instead` swaps in the test's URLs.
    """
    lines = re.findall(
        "^pagesieve (?!serve|solr stop).*", "".join(examples(page, "sh")), re.MULTILINE
    )
    assert lines
    for line in lines:
        for old, new in dict(instead).items():
            line = line.replace(old, new)
        line = line.partition(" > ")[0]
        arguments = shlex.split(line, comments=True)[1:]
        if arguments[0] in (
            "crawl",
            "classify",
            "solr",
        ):  # No example may reach a server that is not the test's.
            sites = pagesieve.list_sites(pagesieve.Workspace(folder))
            assert not re.search(
                r"example\.|localhost:8983", f"{line} {[site.starts for site in sites]}"
            )
        with chdir(folder):
            assert not cli(arguments, standalone_mode=False), line
