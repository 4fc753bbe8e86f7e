"""The manual is true.

The examples of api.md, evaluation.md, nutch.md and backup.md run beside their parts' tests.
"""

import json
import re
import runpy
import shlex

import pytest
import typer.main
from manual import PAGES, ROOT, examples, follow
from samples import labelled_pages, write_lines

import pagesieve
from pagesieve.app.cli.main import cli
from pagesieve.app.demo.site import serve_town
from pagesieve.plugin import model_file
from pagesieve.store.backup import manifest
from pagesieve.store.cache import counts as count_cache
from pagesieve.store.cache import model_summaries
from pagesieve.store.cache import terms as term_cache
from pagesieve.store.settings import Settings, read_settings
from pagesieve.store.solr.fields import SCHEMA

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
COMMANDS = typer.main.get_command(cli)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def find_command(words):
    """The command that the first words name, and the other words."""
    command = COMMANDS
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


@pytest.fixture
def town(workspace):
    """Stands in for the manual's website."""
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        settings.write("[crawl]\ndelay = 0\n")
    with serve_town() as url:
        yield {"https://www.example.org/": url}


def test_reference_is_up_to_date():
    reference = runpy.run_path(ROOT / "docs" / "make_reference.py")["reference"]
    assert (ROOT / "docs" / "reference.md").read_text() == reference() + "\n"


@every_page
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_readme_links_every_page():
    assert [
        page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()
    ] == []


@every_page
def test_command_lines_parse(page):
    for line in re.findall(
        r'(?:^|bin/|\$\(|web )pagesieve ((?:"[^"\n]*"|[^\n|>)&])*)',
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


def test_architecture_names_real_files_and_todays_formats():
    text = prose(ROOT / "docs" / "architecture.md")
    paths = re.findall(r"`((?:app|plugin|store|indexer|training|solr_config)/[\w/.]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    for name, path in re.findall(r"`(\w+)` in `(\w+/[\w/.]+\.py)`", text):
        assert re.search(rf"^ *{name}\b", (ROOT / path).read_text(), re.MULTILINE), name
    database = len(list((ROOT / "store" / "migrations").glob("*.sql")))
    versions = [
        SCHEMA.rpartition("-")[2],
        database,
        model_file.FORMAT,
        manifest.FORMAT,
        count_cache.FORMAT,
        term_cache.FORMAT,
    ]
    versions.append(model_summaries.FORMAT)
    assert re.findall(r"\| (\d+) \|", text) == list(map(str, versions))


def test_readmes_and_trainers_examples_run(workspace, town, capsys):
    follow("../README.md", workspace.folder, town)
    assert "klimaschutz.html" in capsys.readouterr().out
    stories = [
        page | {"title": "Wheat"} if page["relevant"] else page for page in labelled_pages(30)
    ]
    write_lines(workspace.folder / "stories.jsonl", stories)
    for page in (
        "training.md",
        "rescoring.md",
        "learners.md",
        "dictionaries.md",
        "labels.md",
        "search.md",
    ):
        follow(page, workspace.folder)
    assert pagesieve.get_model(workspace).name == "town"
    assert "<svg" in (workspace.folder / "trial.html").read_text()


def test_examples_of_teaching_run(workspace, town):
    pagesieve.crawl(workspace, list(town.values()), delay=0)
    follow("meaning.md", workspace.folder, town)
    assert "vereine" in pagesieve.get_model(workspace, "with-clubs").topics
    assert pagesieve.get_model(workspace, "sport").topics == ()


def test_operators_examples_run(workspace, town):
    follow("operations.md", workspace.folder, town)
    follow("crawling.md", workspace.folder, town)
    assert pagesieve.overview(workspace).by_site["town"].relevant


def test_site_examples_run(workspace):
    for name, text in {
        "urls/seeds.txt": "https://nutch.example/",
        "conf/regex-urlfilter.txt": "+.",
        "lists/start/urls.txt": "https://ingrid.example/",
    }.items():
        (workspace.folder / name).parent.mkdir(parents=True)
        (workspace.folder / name).write_text(text)
    follow("sites.md", workspace.folder)
    assert {site.name for site in pagesieve.list_sites(workspace)} == {
        "luftamt",
        "nutch.example",
        "ingrid.example",
    }


def test_import_examples_run(workspace, capsys):
    for name, language in {"pages.jsonl": "json", "pages.csv": "csv"}.items():
        (workspace.folder / name).write_text(*examples("import-export.md", language))
    (workspace.folder / "documents").mkdir()
    (workspace.folder / "documents" / "deich.txt").write_text("Der Deich schützt vor Hochwasser.")
    follow("import-export.md", workspace.folder, {" pages.xlsx crawl.warc.gz report.pdf": ""})
    exported = [
        json.loads(line) for line in capsys.readouterr().out.splitlines() if line.startswith("{")
    ]
    assert [page.get("topics") for page in exported] == [None, ["luftklima", "verkehr"]]


def test_python_examples_run(workspace, town, monkeypatch, capsys):
    monkeypatch.chdir(workspace.folder)
    for example in examples("python.md", "python"):
        exec(example.replace(*next(iter(town.items()))), {"__name__": "example"})
    assert "klimaschutz.html" in capsys.readouterr().out
