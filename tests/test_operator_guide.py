"""The examples of docs/operator.md run.

Those for backups, editing the search, another tool's index and nginx run beside their parts' tests.
"""

import json
import re

from manual import EXAMPLE_SITE, examples, follow, read
from samples import labelled_pages

import pagesieve


def write_files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_examples_of_setting_up_crawling_and_monitoring_run(workspace, manuals_site, capsys):
    town = {EXAMPLE_SITE: manuals_site}
    follow("operator.md#set-up-a-portal", workspace.folder, town)
    assert pagesieve.overview(workspace).by_site["town"].relevant

    follow("operator.md#crawl", workspace.folder, town | {"umweltatlas": "town"})
    output = capsys.readouterr().out
    assert "not in the index: forbidden by robots.txt" in output
    assert "Removed 1 page." in output
    assert "rendered in a browser" in output

    follow("operator.md#monitor-the-sites", workspace.folder)
    metrics = set(re.findall(r"^pagesieve_(\w+)", capsys.readouterr().out, re.MULTILINE))
    table = read("operator.md#get-alerts-from-prometheus").partition("| metric |")[2]
    documented = set(re.findall(r"`(\w+_\w+)`", table))
    assert metrics == documented


def test_site_examples_run(workspace):
    (metadata,) = [text for text in examples("operator.md#add-sites", "text") if "⇥" in text]
    files = {
        "seeds.txt": "seed.example",
        "urls/seeds.txt": "https://nutch.example/",
        "conf/regex-urlfilter.txt": "+.",
        "lists/start/urls.txt": "https://example.org/wasser/",
        "lists/metadata/urls.txt": metadata.replace("⇥", "\t"),
    }
    write_files(workspace.folder, files)

    follow("operator.md#add-sites", workspace.folder)

    providers = {site.name: site.provider for site in pagesieve.list_sites(workspace)}
    assert providers == {"seed.example": "", "nutch.example": "", "example.org": "bu_uba"}
    assert "Amt für Umwelt" in (workspace.folder / "sites.csv").read_text()


def test_account_example_runs(workspace):
    follow("operator.md#run-the-portal", workspace.folder)
    assert [(user.name, user.role) for user in pagesieve.list_users(workspace)] == [
        ("ben", "trainer")
    ]


def test_rescoring_examples_run(workspace, fill):
    fill(labelled_pages(30))
    pagesieve.train(workspace, "better")
    follow("operator.md#re-score-an-index", workspace.folder)
    assert pagesieve.get_model(workspace).name == "better"


def test_import_examples_run(workspace, capsys):
    section = "operator.md#import-and-export-pages"
    (page,) = examples(section, "json")
    files = {"pages.jsonl": page, "documents/deich.txt": "Der Deich schützt vor Hochwasser."}
    write_files(workspace.folder, files)

    follow(section, workspace.folder)

    lines = capsys.readouterr().out.splitlines()
    exported = [json.loads(line) for line in lines if line.startswith("{")]
    assert [page["site"] for page in exported] == ["documents", "www.example.org"]
    assert exported[1]["text"] == json.loads(page)["text"]


def test_upgrade_example_runs(workspace, schema_1_index, fill):
    fill(labelled_pages(3))
    follow("operator.md#upgrade-an-index", workspace.folder)
    assert not pagesieve.Workspace(workspace.folder).index().is_outdated
