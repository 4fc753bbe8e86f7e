import subprocess
import sys

import pytest
from samples import labelled_pages, write_lines

from pagesieve.app.demo.site import serve_town

VERDICT = ("relevance", "relevant", "topics", "unclassified")


def test_page_gets_one_verdict_from_crawl_classify_and_rescore(
    workspace, second_index, shell, fill
):
    def in_index():
        return {line["url"]: line["verdict"] for line in shell.json("export")}

    def classified(source):
        return {
            found["url"]: {key: found[key] for key in VERDICT}
            for found in shell.json("classify", source)
        }

    fill(labelled_pages(), into=second_index)
    shell(
        "train", "other", "--algorithm", "nb", "--base", "none", "--index", second_index.index_name
    )
    with serve_town() as town:
        shell("crawl", town, "--delay", "0")
        crawled = in_index()
        for page in ("umwelt/klimaschutz.html", "umwelt/"):
            assert classified(town + page).items() <= crawled.items()
    (shell.folder / "all.jsonl").write_text(shell("export"))
    assert len(crawled) == 82 and classified("all.jsonl") == crawled
    shell("rescore", "--model", "other")
    assert classified("all.jsonl") == in_index() != crawled
    shell("rescore", "--model", "starter")
    assert in_index() == crawled


def test_classify_reads_standard_input_and_stores_nothing(shell):
    (text,) = shell.json(
        "classify", "-", input="Die Abfallentsorgung und das Recycling von Altglas"
    )
    (page,) = shell.json("classify", "-", input="<title>Personalausweis beantragen</title>")
    assert (text["relevant"], page["relevant"]) == (True, False)
    assert not list(shell.folder.iterdir())


def test_model_moves_between_workspaces(workspace, shell, fill):
    fill(labelled_pages())
    shell("train", "mine", "--base", "none")
    shell("models", "export", "mine")
    shell("models", "import", "mine.model", "copy")
    shell("models", "use", "copy")
    copy, mine, starter, _starter_words = shell.json("models", "list")
    assert copy["id"] == mine["id"] != starter["id"] and copy["in_use"]
    assert "svm from 60 pages" in shell("models", "show")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rescore --model missing", "no model 'missing'. Choose from: starter, starter-words."),
        ("train new --set missing", "There is no set 'missing'."),
        ("search --index missing", "There is no index 'missing'."),
        ("search --topic missing", "There is no topic 'missing'."),
        ("train new --base none", "Every labelled page is relevant"),
        ("train starter", "is taken"),
        ("train ../outside", "no valid model name"),
        ("train new --algorithm magic", "There is no algorithm 'magic'."),
        ("import missing.jsonl", "missing.jsonl: No such file or directory."),
        ("models import pages.jsonl", "not a pagesieve model"),
        ("crawl --delay soon", "--delay"),
        ("models export starter pages.jsonl", "exists and is no model"),
        ("search -Luft --relevnt", "no option --relevnt"),
    ],
)
def test_bad_input_is_one_line(workspace, shell, fill, arguments, cause):
    fill(page | {"relevant": True, "topics": None} for page in labelled_pages(3))
    assert cause in shell.fails(*arguments.split())


def test_bad_line_does_not_shift_the_verdicts(shell):
    write_lines(shell.folder / "in.jsonl", [{"text": "Luft"}, "bad", {"text": "Boden"}])
    done = shell.run("classify", "in.jsonl", "--json")
    assert (
        done.returncode == 1
        and "in.jsonl line 2" in done.stderr
        and len(done.stdout.splitlines()) == 3
    )


def test_help_loads_no_heavy_library():
    code = "import pagesieve.app.cli.main, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded and not {"numpy", "requests", "scrapy", "rich", "fastapi"} & set(
        loaded
    )


def test_export_of_a_table_is_not_passed_off_as_json(shell):
    assert "Name a file" in shell.fails("synonyms", "export", "--json")
    assert shell.json("synonyms", "export", "rules.txt") == [{"file": "rules.txt", "rules": 0}]
