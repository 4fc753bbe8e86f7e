"""The examples in the trainer's and the developer's guides run.

Those of the JSON API, embedding and themes run beside the tests of those parts.
"""

import json
import re

from manual import EXAMPLE_SITE, anchor_of, examples, follow, read
from samples import labelled_pages, write_lines

import pagesieve

NEW_SUBJECT = "start-a-new-subject"


def sections_with_commands(page):
    anchors = map(anchor_of, re.findall("^## (.*)", read(page), re.MULTILINE))
    return [anchor for anchor in anchors if examples(f"{page}#{anchor}", "sh")]


def test_trainers_guide_runs_from_top_to_bottom(workspace, manuals_site, capsys):
    pagesieve.crawl(workspace, [manuals_site], delay=0)
    printed = {}
    for section in sections_with_commands("trainer.md"):
        if section != NEW_SUBJECT:  # That one asks for a new workspace.
            follow(f"trainer.md#{section}", workspace.folder, {EXAMPLE_SITE: manuals_site})
            printed[section] = capsys.readouterr().out

    assert "(+0, -4)" in printed["correct-a-wrong-verdict"]
    assert "Conflict on 2 pages" in printed["label-pages"]
    assert f"+ {manuals_site}stadtleben/tante-frieda-" in printed["put-a-model-in-use"]
    assert "To make the best" in printed["try-another-learner"]
    assert pagesieve.get_model(workspace).name == "town-2"
    assert "kultur" in pagesieve.get_model(workspace, "with-culture").topics
    assert "sport" in pagesieve.get_model(workspace, "with-sport").topics
    assert "<svg" in (workspace.folder / "trial.html").read_text()


def test_new_subject_starts_from_a_sentence(workspace, manuals_site):
    pagesieve.crawl(workspace, [manuals_site], delay=0)
    follow("trainer.md#start-from-a-sentence", workspace.folder, {EXAMPLE_SITE: manuals_site})
    assert pagesieve.get_model(workspace, "sport").topics == ()
    assert pagesieve.get_model(workspace).name == "sport-2"


def test_new_subject_starts_from_labelled_pages(workspace, capsys):
    stories = [
        page | {"title": "Wheat"} if page["relevant"] else page for page in labelled_pages(30)
    ]
    write_lines(workspace.folder / "stories.jsonl", stories)
    follow("trainer.md#start-from-labelled-pages", workspace.folder)
    assert pagesieve.get_model(workspace).name == "grain"
    assert "20 hits" in capsys.readouterr().out


def test_python_examples_and_search_command_run(workspace, manuals_site, monkeypatch, capsys):
    monkeypatch.chdir(workspace.folder)
    for example in examples("developer.md", "python"):
        exec(example.replace(EXAMPLE_SITE, manuals_site), {"__name__": "example"})
    assert "klimaschutz.html" in capsys.readouterr().out

    follow("developer.md#json-from-commands", workspace.folder)
    (hit,) = map(json.loads, capsys.readouterr().out.splitlines())
    assert hit["url"] == f"{manuals_site}umwelt/hochwasserschutz.html"


def test_example_files_are_imported(workspace, capsys):
    for name, language in {"pages.jsonl": "json", "pages.csv": "csv"}.items():
        (workspace.folder / name).write_text(*examples("developer.md", language))
    follow("developer.md#import-and-export-formats", workspace.folder)
    lines = capsys.readouterr().out.splitlines()
    exported = [json.loads(line) for line in lines if line.startswith("{")]
    topics = {page["title"]: page["topics"] for page in exported}
    assert topics == {"Luftqualität": ["luftklima"], "Umweltzone": ["luftklima", "verkehr"]}
