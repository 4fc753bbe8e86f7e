"""No figure comes from a page that the model, a base of it or its dictionary has learned."""

import gzip
import json
import random
import zipfile
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from samples import labelled_pages
from web_app import assert_accessible, press
from websites import Answer, html, word

import pagesieve
from pagesieve import Model, Page, PagesieveError
from pagesieve.plugin.model_file import read_model_file

SITES = ("a.example", "b.example", "c.example")


def noise(count, seed=1, sites=SITES):
    """Pages of random words. Only a model that has learned one can know its label."""
    chance = random.Random(seed)
    pages = []
    for number in range(count):
        words = ["".join(chance.choices("abcdefghiklmnoprstu", k=8)) for _ in range(25)]
        pages.append(
            {
                "url": f"https://{sites[number // 2 % len(sites)]}/{seed}-{number}",
                "title": words[0],
                "text": " ".join(words),
                "language": "de",
                "relevant": number % 2 == 0,
            }
        )
    return pages


def twins(pages, site="mirror.example"):
    return [
        page | {"url": f"https://{site}/{number}", "title": "Spiegel"}  # The body tells them apart.
        for number, page in enumerate(pages)
    ]


def make_older(workspace, name, notes=()):
    """Rewrite a model's file as 0.2.0 wrote it: format 2, and figures that may be flattered."""
    path = workspace.models.path(name)
    with zipfile.ZipFile(path) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    content = json.loads(entries["model.json"])
    validation = content["model"]["made"]["validation"]
    for key in ("measured", "side_by_side", "base_learned"):
        del validation[key]
    perfect = {"precision": 1, "recall": 1, "f1": 1, "positive": 30, "judged": 60}
    flattered = {"relevance": perfect, "topics": None, "by_topic": {}, "by_site": {}}
    validation |= {"new": flattered, "old": flattered, "notes": notes}
    entries["model.json"] = json.dumps(content | {"format": 2})
    with zipfile.ZipFile(path, "w") as archive:
        for entry, data in entries.items():
            if not entry.endswith(("texts.npy", "also_learned.npy")):
                archive.writestr(entry, data)


@pytest.fixture
def first(workspace, fill):
    """The pages of the model "first", which is in use."""
    pages = noise(60)
    fill(pages)
    pagesieve.train(workspace, "first", base="none")
    pagesieve.use_model(workspace, "first")
    return pages


def test_base_gets_no_figure_from_the_pages_that_it_learned(first, shell):
    printed = shell("train", "second")
    assert "F1 of first" not in printed
    assert "first has learned from all of these pages" in printed
    (model,) = shell.json("models", "show", "second")
    validation = model["made"]["validation"]
    assert validation["old"] is None
    assert validation["side_by_side"] is None
    assert validation["new"]["relevance"]["judged"] == 60


def test_browser_sets_figures_side_by_side_only_on_pages_new_to_both(first, fill, web, browse):
    page = browse(web, "trainer", "/training/train")
    press(page, "Train the model", "Before: first")
    before = page.locator(".card", has_text="Before: first")
    expect(before).not_to_contain_text("Finds", timeout=1000)
    expect(before).to_contain_text("cannot test it")

    fill(noise(12, seed=2))
    pagesieve.train(web.workspace, "third")
    page.goto(f"{web.url}/training/models")
    expect(page.get_by_text("Measured on 12 pages that first has not learned")).to_be_visible()
    expect(before).to_contain_text("Finds")
    expect(page.get_by_role("table")).not_to_contain_text("%")
    assert_accessible(page)


def test_new_model_and_base_meet_on_the_new_pages(workspace, first, fill):
    fill(noise(20, seed=2))
    evaluated = pagesieve.evaluate(workspace, "first").quality.relevance
    validation = pagesieve.train(workspace, "second").validation
    both = validation.side_by_side
    assert (validation.measured, validation.base_learned, validation.old) == (80, 60, None)
    assert (both.pages, both.new.relevance.judged) == (20, 20)
    assert both.old.relevance == replace(evaluated, intervals=None)


def test_base_does_not_win_for_knowing_the_sites(workspace, fill):
    pages = noise(120)
    marks = {site: page["text"] for site, page in zip(SITES, noise(3, seed=9), strict=True)}
    for page in pages:
        if page["relevant"]:
            page["text"] += " " + marks[page["url"].split("/")[2]][:80]
    fill(pages[:90])
    pagesieve.train(workspace, "first", base="none")
    fill(pages[90:])
    both = pagesieve.train(workspace, "second", base="first").validation.side_by_side
    assert both.old.relevance.f1 > 0.9
    assert both.new.relevance.f1 > 0.9


def test_pages_that_a_kept_base_learned_give_no_figures(workspace, first, shell, web):
    pagesieve.add_set(workspace, "a", sites=["a.example"])
    printed = shell("train", "second", "--set", "a", "--precision", 0.9)
    assert "No page is left to measure it on" in printed
    assert "F1" not in printed
    validation = pagesieve.get_model(workspace, "second").made["validation"]
    assert (validation["new"]["relevance"], validation["curve"]) == (None, [])
    for path in ("/training/models", "/training/models/second"):
        assert "Keine Seite bleibt" in web.client("trainer").get(f"{path}?lang=de").text


def test_base_earns_no_share_from_the_pages_that_it_learned(workspace, second_index, fill):
    known = noise(200)
    fill(known)
    pagesieve.train(workspace, "first", base="none")
    fresh = [page | {"topics": None} for page in labelled_pages(150)]
    fill([*known[:90], *fresh], second_index)
    # The default learner would mend the base with the fresh pages, and then rightly keep it.
    trained = pagesieve.train(second_index, "second", base="first", representation="tfidf")
    validation = trained.validation
    assert validation.base_weights[""] < 0.5
    assert validation.measured == (150 if validation.base_weights[""] else 240)


@pytest.mark.parametrize("change", ["merge", "nest"])
def test_base_is_measured_in_todays_topics(workspace, second_index, fill, change):
    fill(labelled_pages(60))
    pagesieve.train(workspace, "first", base="none")
    fill(labelled_pages(45, seed=2), second_index)
    if change == "merge":
        pagesieve.merge_topics(workspace, "abfall", "altlasten")
    else:
        pagesieve.nest_topic(workspace, "abfall", "altlasten")
    evaluated = pagesieve.evaluate(second_index, "first").quality
    validation = pagesieve.train(second_index, "second", base="first").validation
    assert validation.old.by_topic["altlasten"].recall == 1
    assert validation.old.topics == replace(evaluated.topics, intervals=None)


def test_training_again_replaces_what_was_learned_for_a_merged_topic(workspace, fill):
    fill(labelled_pages(60))
    pagesieve.train(workspace, "first", base="none")
    pagesieve.merge_topics(workspace, "abfall", "altlasten")
    trained = pagesieve.train(workspace, "second", base="first")
    assert trained.model.topics == ("altlasten", "wasser")
    assert trained.validation.measured == 60


def test_figures_count_the_topics_that_only_the_base_gives(workspace, fill):
    fill(labelled_pages(30))
    evaluated = pagesieve.evaluate(workspace, "starter").quality
    validation = pagesieve.train(workspace, "second").validation
    assert validation.old.topics == replace(evaluated.topics, intervals=None)


def test_imported_model_knows_the_texts_of_its_whole_chain(workspace, second_index, fill, first):
    fill(second := noise(40, seed=2))
    pagesieve.train(workspace, "second")
    fill(third := noise(40, seed=3), second_index)
    pagesieve.train(second_index, "third", base="second", recall=0.9)
    file = pagesieve.export_model(workspace, "third", workspace.folder / "third.model")

    folder = workspace.folder / "elsewhere"
    folder.mkdir()
    index = f"{workspace.index_name}-elsewhere"
    elsewhere = pagesieve.Workspace(folder, index=index, solr=workspace.settings.solr)
    pagesieve.import_model(elsewhere, file)
    fill([*twins(first + second + third), *noise(6, seed=4)], elsewhere)
    result = pagesieve.evaluate(elsewhere, "third")
    assert (result.pages, result.copies) == (6, 140)
    assert pagesieve.count_labels(elsewhere, unseen_by=["third"]).labelled == 6
    assert pagesieve.compare(elsewhere, models=["third", "starter"]).pages == 6


def test_pages_of_a_base_that_lost_its_share_stay_out(workspace, second_index, fill, first):
    fill(first[:40], second_index)
    pagesieve.train(second_index, "second")
    with pytest.raises(PagesieveError, match="has learned from all 60"):
        pagesieve.evaluate(workspace, "second")


@pytest.mark.parametrize("older", [False, True])
def test_base_knows_its_pages_under_other_urls(workspace, second_index, fill, first, older):
    if older:
        make_older(workspace, "first")
    fill(twins(first), second_index)
    validation = pagesieve.train(second_index, "second").validation
    assert (validation.base_learned, validation.old) == (60, None)
    assert validation.new.relevance.f1 < 0.7


def test_page_that_moved_and_changed_is_still_known(workspace, website):
    texts = [page["text"] for page in labelled_pages(9)]
    pages = {f"/{number}": html(word(number), text) for number, text in enumerate(texts)}
    website.pages = pages | {"/": html("Start", "", *pages)}
    pagesieve.crawl(workspace, [website.url], delay=0)
    for number, path in enumerate(pages):
        pagesieve.label(workspace, website.url + path, relevant=number % 3 != 2)
    pagesieve.train(workspace, "first", base="none")

    website.pages["/0"] = Answer(status=301, headers={"Location": "/new"})
    website.pages["/new"] = html(word(0), f"{texts[0]} Der Pegel steigt.")
    pagesieve.crawl(workspace, [website.url], delay=0)
    assert pagesieve.why(workspace, f"{website.url}/new").label.relevant
    with pytest.raises(PagesieveError, match="has learned from all 9"):
        pagesieve.evaluate(workspace, "first")
    assert pagesieve.train(workspace, "second", base="first").validation.side_by_side is None


def test_control_sample_leaves_out_learned_pages_and_their_twins(workspace, first, fill):
    fill([*twins(first), *noise(8, seed=2)])
    assert pagesieve.draw_sample(workspace, "check").pages == 8


def test_mirror_site_does_not_flatter_the_figure(workspace, fill):
    pages = noise(60, sites=["a.example"])
    fill([*pages, *twins(pages)])
    assert pagesieve.train(workspace, "model", base="none").validation.new.relevance.precision < 0.8


def test_starter_knows_its_texts_under_other_urls(workspace, fill, shared_data):
    with gzip.open(shared_data / "de" / "train" / "swiss-law.jsonl.gz") as lines:
        pages = [json.loads(next(lines)) for _ in range(20)]
    moved = [page | {"url": f"https://a.example/{n}"} for n, page in enumerate(pages)]
    fill([*(page | {"relevant": True} for page in moved), *labelled_pages(6)])
    assert pagesieve.evaluate(workspace, "starter").pages <= 7


def test_pages_that_chose_the_dictionary_give_no_figures(workspace, second_index, fill):
    fill(pages := noise(60))
    pagesieve.build_dictionary(workspace, "all", size=500)
    trained = pagesieve.train(workspace, "model", dictionary="all", base="none")
    assert (trained.validation.measured, trained.validation.new.relevance) == (0, None)

    fill([*twins(pages[:30]), *noise(10, seed=2)], second_index)
    trained = pagesieve.train(second_index, "other", dictionary="all", base="none")
    assert trained.validation.new.relevance.judged == 10
    with pytest.raises(PagesieveError, match="or its dictionary has learned from all 60"):
        pagesieve.evaluate(workspace, "other")


def test_outliers_count_in_the_figures_and_cannot_test_the_model(workspace, fill):
    pages = labelled_pages(300)
    fill(page | {"relevant": page["relevant"] != (n < 3)} for n, page in enumerate(pages))
    validation = pagesieve.train(workspace, "clean", base="none", clean=True).validation
    assert (validation.outliers, validation.new.relevance.judged) == (3, 300)
    assert validation.new.relevance.f1 < 1
    with pytest.raises(PagesieveError, match="has learned from all 300"):
        pagesieve.evaluate(workspace, "clean")


def test_pages_that_only_set_the_threshold_cannot_test_it(workspace, fill):
    fill(labelled_pages(9))
    pagesieve.train(workspace, "strict", precision=0.9)
    with pytest.raises(PagesieveError, match="has learned from all 9"):
        pagesieve.evaluate(workspace, "strict")


def test_best_threshold_is_not_judged_on_the_pages_that_chose_it(workspace, fill):
    chance = random.Random(0)
    words = " ".join(page["text"] for page in noise(2)).split()
    fill(page | {"text": " ".join(chance.sample(words, 12))} for page in noise(60))
    trained = pagesieve.train(workspace, "model", algorithm="centroid", base="none")
    (best,) = (cut for cut in trained.validation.curve if cut.threshold == trained.model.threshold)
    assert trained.validation.new.relevance.f1 < best.f1


def test_learning_curve_refuses_another_model_under_the_bases_name(workspace, second_index, fill):
    fill(labelled_pages(30))
    fill(labelled_pages(30, seed=2), second_index)
    pagesieve.train(workspace, "base", base="none", algorithm="knn")
    pagesieve.train(workspace, "model", base="base")
    pagesieve.remove_model(workspace, "base")
    pagesieve.train(second_index, "base", base="none")
    with pytest.raises(PagesieveError, match="gone or replaced"):
        pagesieve.evaluate(second_index, "model", learning_curve=True)


def test_older_model_keeps_its_verdicts_and_loses_only_flattered_figures(workspace, first, fill):
    fill(noise(10, seed=2))
    pagesieve.train(workspace, "second")
    pagesieve.train(workspace, "clean", base="none", clean=True)
    before = Model.load(workspace.models.path("second"))
    note = "The base has learned from 60 of these pages, which flatters its figures."
    make_older(workspace, "second", [note])
    make_older(workspace, "clean")

    assert "also_learned" not in read_model_file(workspace.models.path("second"))[1]
    older = workspace.models.load("second")
    pages = [Page(text=page["text"]) for page in first]
    assert (older.id, older.classify(pages)) == (before.id, before.classify(pages))
    second = pagesieve.get_model(workspace, "second").made["validation"]
    assert (second["old"], second["new"]["relevance"]["f1"], second["notes"]) == (None, 1, [])
    strict = pagesieve.set_threshold(workspace, "clean", 0.5, "strict")
    for model in (pagesieve.get_model(workspace, "clean"), strict):
        assert model.made["validation"]["new"]["relevance"] is None
