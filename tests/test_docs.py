"""The manual's links, commands and settings are real. Each guide's examples have their own test."""

import re
import runpy
import shlex

import pytest
import typer.main
from manual import EXAMPLE_SITE, PAGES, ROOT, anchor_of, examples, follow, read

from pagesieve.app.cli.main import cli
from pagesieve.plugin import model_file
from pagesieve.store.backup import manifest
from pagesieve.store.cache import counts as count_cache
from pagesieve.store.cache import model_summaries
from pagesieve.store.cache import terms as term_cache
from pagesieve.store.database import DATABASE_FORMAT
from pagesieve.store.settings import Settings, read_settings
from pagesieve.store.solr.fields import SCHEMA_VERSION

ALL_PAGES = [*PAGES, ROOT / "CHANGELOG.md", ROOT / "store/solr/search/german/README.md"]
every_page = pytest.mark.parametrize(
    "page", ALL_PAGES, ids=lambda page: str(page.relative_to(ROOT))
)
COMMANDS = typer.main.get_command(cli)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), re.MULTILINE)
    return {anchor_of(heading) for heading in headings}


def find_command(words):
    """The command that the first words name, and the other words."""
    command = COMMANDS
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def test_reference_is_up_to_date():
    reference = runpy.run_path(ROOT / "docs" / "make_reference.py")["reference"]
    assert (ROOT / "docs" / "reference.md").read_text() == reference() + "\n"


@every_page
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_readme_links_every_page():
    readme, *pages = PAGES
    text = readme.read_text()
    assert [page.name for page in pages if f"(docs/{page.name})" not in text] == []


@every_page
def test_command_lines_parse(page):
    for line in re.findall(
        r'(?:^ *|bin/|\$\(|web )pagesieve ((?:"[^"\n]*"|[^\n|>)&])*)',
        "".join(examples(page, "(?:sh|ini)")),
        re.M,
    ):
        command, rest = find_command(shlex.split(line, comments=True))
        assert not hasattr(command, "commands"), line
        command.make_context(command.name, rest)


@every_page
def test_options_that_the_text_gives_a_command_exist(page):
    for mention in re.findall(r"`(?:pagesieve )?([a-z][^`]* --[^`]*)`", prose(page)):
        command, rest = find_command(mention.split())
        known = {
            name
            for parameter in command.params
            for name in parameter.opts + parameter.secondary_opts
        }
        assert command is COMMANDS or {word for word in rest if word.startswith("--")} <= known, (
            mention
        )


@every_page
def test_settings_examples_load(page, tmp_path):
    for example in examples(page, "toml"):
        (tmp_path / "pagesieve.toml").write_text(example)
        assert isinstance(read_settings(tmp_path), Settings)


def test_architecture_names_real_files():
    text = prose(ROOT / "docs" / "architecture.md")
    paths = re.findall(r"`((?:app|plugin|store|indexer|training|solr_config)/[\w/.]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    for name, path in re.findall(r"`(\w+)` in `(\w+/[\w/.]+\.py)`", text):
        source = (ROOT / path).read_text()
        assert re.search(rf"^ *(def )?{name}\b", source, re.MULTILINE), name


def test_architecture_names_todays_formats():
    versions = [
        SCHEMA_VERSION,
        DATABASE_FORMAT,
        model_file.FORMAT,
        manifest.FORMAT,
        count_cache.FORMAT,
        term_cache.FORMAT,
        model_summaries.FORMAT,
    ]
    listed = re.findall(r"\| (\d+) \|", read("architecture.md#stored-formats"))
    assert [int(version) for version in listed] == versions


def test_readmes_example_runs(workspace, manuals_site, capsys):
    follow("../README.md#your-own-site", workspace.folder, {EXAMPLE_SITE: manuals_site})
    assert "klimaschutz.html" in capsys.readouterr().out
