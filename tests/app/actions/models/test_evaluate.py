import re
import shutil

import pytest
from manual import follow
from playwright.sync_api import expect, sync_playwright
from samples import labelled_pages

import pagesieve
from pagesieve import PagesieveError

TRAP = '<script>alert(1)</script><img src="x"> Hochwasser'
MISLABELLED = labelled_pages(1, seed=3)[0] | {
    "title": TRAP,
    "relevant": False,
    "topics": ["abfall"],
}


@pytest.fixture
def held(workspace, second_index, fill):
    """An index of pages that the model "model" has not seen, of which one is labelled wrongly."""
    fill(labelled_pages(60))
    pagesieve.train(workspace, "model", base="none", algorithm="nb")
    fill([*labelled_pages(30, seed=2), MISLABELLED], second_index)
    return second_index


def test_evaluation_gives_classes_confusion_curves_and_the_worst_errors(held):
    result = pagesieve.evaluate(held, "model", learning_curve=True)
    quality = result.quality
    assert (quality.relevance.precision, quality.irrelevant.recall) == (
        round(20 / 21, 4),
        round(10 / 11, 4),
    )
    assert all(
        x.intervals.f1[0] < x.f1
        for x in [quality.macro, *quality.by_topic.values(), *quality.by_site.values()]
    )
    assert result.confusion["relevance"].counts == ((20, 0), (1, 10))
    assert result.confusion["topics"].classes == ("abfall", "wasser", "(none)")
    assert result.confusion["topics"].counts == ((10, 1, 0), (0, 10, 0), (0, 0, 10))
    (own,) = (
        cut
        for cut in result.curves["relevance"].precision_recall
        if cut.threshold == result.threshold
    )
    assert own.f1 == quality.relevance.f1
    assert [(x.title, x.topic, x.labelled) for x in result.errors] == [
        (TRAP, None, False),
        (TRAP, "wasser", False),
    ]
    assert "hochwasser" in [x.word for x in result.errors[1].words]
    assert [step.pages for step in result.learning_curve] == [15, 30, 60]
    assert result.learning_curve[-1].relevance == quality.relevance
    assert result == pagesieve.evaluate(held, "model", learning_curve=True)
    with pytest.raises(PagesieveError, match="cannot be trained again"):
        pagesieve.evaluate(held, "starter", learning_curve=True)


def test_learned_pages_and_their_copies_are_left_out_and_counted(held, fill):
    first, second = labelled_pages(2)
    fill([first, second | {"url": "https://mirror.example/"}], held)
    result = pagesieve.evaluate(held, "model")
    assert (result.pages, result.learned, result.copies) == (31, 1, 1)


def test_pages_that_shaped_the_dictionary_are_left_out(workspace, fill):
    fill(labelled_pages(45))
    split = pagesieve.split_set(workspace)
    pagesieve.build_dictionary(workspace, "everything")
    pagesieve.train(
        workspace, "model", sets=[split.train.set], dictionary="everything", base="none"
    )
    fill(labelled_pages(9, seed=2))
    result = pagesieve.evaluate(workspace, "model")
    assert (result.pages, result.consulted) == (9, split.test.pages)


def test_a_models_topics_follow_later_nesting_and_merging(held):
    pagesieve.add_topic(held, "umwelt")
    pagesieve.nest_topic(held, "wasser", "umwelt")
    pagesieve.merge_topics(held, "abfall", "altlasten")
    by_topic = pagesieve.evaluate(held, "model").quality.by_topic
    assert by_topic.keys() == {"altlasten", "umwelt", "wasser"}
    assert by_topic["umwelt"] == by_topic["wasser"] and by_topic["altlasten"].precision == 1


def test_labels_that_judge_nothing_the_model_knows_are_said_to(workspace, second_index, fill):
    fill([page | {"topics": None} for page in labelled_pages(30)])
    fill([page | {"relevant": None} for page in labelled_pages(9, seed=2)], second_index)
    pagesieve.train(workspace, "model", base="none")
    result = pagesieve.evaluate(second_index, "model", learning_curve=True)
    assert (
        "No label here"
        in pagesieve.write_report(workspace, result, workspace.folder / "report.html").read_text()
    )


def test_reports_stand_alone_and_keep_crawled_text_as_text(held):
    if not (program := shutil.which("chromium")):
        pytest.skip("No Chromium is on the PATH.")
    evaluation = pagesieve.evaluate(held, "model", learning_curve=True)
    comparison = pagesieve.compare(held, models=["model", "starter"])
    with sync_playwright() as playwright:
        page, asked = playwright.chromium.launch(executable_path=program).new_page(), []
        page.set_viewport_size({"width": 320, "height": 600})
        page.on("request", lambda request: asked.append(request.url))
        for name, result in {"comparison": comparison, "evaluation": evaluation}.items():
            asked.clear()
            address = pagesieve.write_report(held, result, held.folder / f"{name}.html").as_uri()
            page.goto(address)
            assert asked == [address] and not page.locator("script, img, [style]").count()
            assert page.evaluate("document.documentElement.scrollWidth") <= 320
        expect(page.get_by_role("link", name=TRAP)).to_have_count(2)
        expect(page.get_by_role("img", name=re.compile("relevance|topics"))).to_have_count(6)


def test_a_report_never_replaces_another_kind_of_file(workspace, shell):
    assert "no HTML file" in shell.fails("evaluate", "starter", "--report", "pagesieve.toml")
    assert "no folder" in shell.fails("compare", "--report", "lost/report.html")


def test_the_manuals_commands_run(workspace, fill, capsys):
    fill([*labelled_pages(90), MISLABELLED])
    follow("trainer.md#test-and-compare-models", workspace.folder)
    printed = capsys.readouterr().out
    for heading in (
        "town-test:",
        "Confusion of topics",
        "Calibration of",
        "Learning curve of",
        "To use the best",
    ):
        assert heading in printed
    report = (workspace.folder / "trial.html").read_text()
    assert "<svg" in report and ">Water<" in report and ">wasser<" not in report
