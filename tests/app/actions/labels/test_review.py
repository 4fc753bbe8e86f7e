import shutil

import numpy as np
import pytest
from samples import labelled_pages, unlabelled

import pagesieve
from pagesieve.store.labels.labels import Label
from pagesieve.training.evaluation.control_samples import draw_strata, estimate
from pagesieve.training.learners import cross_fit
from pagesieve.training.review import shortlist


def urls(items, kind):
    return [item.url for item in items if item.kind == kind]


def test_wrong_labels_are_listed_until_they_are_settled(workspace, fill, exported, shell):
    pages = [
        page | {"relevant": page["relevant"] != (n < 3)}
        for n, page in enumerate(labelled_pages(90))
    ]
    fill(pages)
    kept, moved, removed = wrong = [page["url"] for page in pages[:3]]
    assert set(urls(pagesieve.review(workspace), "suspect")[:3]) == set(wrong)
    assert "Likely mislabelled" in shell("review")
    shell("review", "--confirm", kept, "--move", moved, "--remove", removed)
    fill(pages)
    assert [exported()[url]["relevant"] for url in wrong] == [False, True, None]
    assert not {item.url for item in pagesieve.review(workspace)} & set(wrong)


def test_wrong_topic_is_found_and_moved(workspace, fill, exported):
    first, *others = labelled_pages(90)
    fill([first | {"topics": ["abfall"]}, *others])
    assert urls(pagesieve.review(workspace, topic="wasser"), "suspect")[0] == first["url"]
    pagesieve.settle(workspace, first["url"], "move", topic="wasser")
    assert exported()[first["url"]]["topics"] == ["abfall", "wasser"]


def test_pages_to_label_are_spread_over_sites_even_before_the_first_label(workspace, fill):
    fill(unlabelled(labelled_pages(90, sites=["big.example"] * 8 + ["small.example"] * 2)))
    items = pagesieve.review(workspace, limit=10)
    assert len(urls(items, "unlabelled")) == 10 and {item.site for item in items} == {
        "big.example",
        "small.example",
    }


def test_sample_reports_once_it_is_labelled(workspace, fill, shell):
    pages = {page["url"]: page for page in labelled_pages(90)}
    fill(unlabelled(pages.values()))
    drawn = pagesieve.draw_sample(workspace, "check", site="a.example", size=12)
    assert (drawn.pages, len(drawn.unlabelled), drawn.precision) == (30, 12, None)
    fill(pages[page.url] for page in drawn.unlabelled)
    report = pagesieve.report_sample(workspace, "check")
    assert report.precision.low < report.precision.value == 1
    assert "95% interval" in shell("sample", "report", "check")


def test_sample_of_all_pages_has_no_interval(workspace, fill, shell):
    pages = {page["url"]: page for page in labelled_pages(30)}
    fill(unlabelled(pages.values()))
    pagesieve.draw_sample(workspace, "check", size=30)
    fill(pages.values())
    report = shell("sample", "report", "check")
    assert "precision 1.000" in report and "interval" not in report


@pytest.mark.parametrize("skew", [1, 2])
def test_intervals_cover_the_truth(skew):
    chance, covered = np.random.default_rng(0), []
    names = [str(n) for n in range(3000)]
    for _ in range(60):
        relevance = chance.beta(0.15, 0.8, len(names))
        truth, found = chance.random(len(names)) < relevance**skew, relevance >= 0.45
        precision, recall = estimate(
            draw_strata(names, relevance, found, 100), dict(zip(names, truth, strict=True))
        )
        covered.append(
            [
                x.low <= (truth & found).sum() / y.sum() <= x.high
                for x, y in [(precision, found), (recall, truth)]
            ]
        )
    assert np.mean(covered, 0).min() >= 0.9


def test_why_names_the_words_the_model_and_a_deciding_label(workspace, fill, shell):
    url = "https://a.example/seite"
    fill([{"url": url, "text": "Der Naturschutz am Gewässer, und die Steuererklärung"}])
    (classified,) = shell.json("classify", "pages.jsonl")
    (why,) = shell.json("why", url)
    assert why.items() >= classified.items() and why["model"] == "starter"
    assert {word["weight"] > 0 for word in why["words"]} == {True, False}
    pagesieve.label(workspace, url, relevant=False)
    assert "It decides" in shell("why", url)
    assert "not in the index" in shell("why", url + "2")


@pytest.mark.parametrize("labelled", [0, 45])
def test_review_obeys_the_blacklist(workspace, fill, labelled):
    pages = labelled_pages(90)
    fill(pages[:labelled] + unlabelled(pages[labelled:]))

    def words():
        return {each.word for item in pagesieve.review(workspace) for each in item.words}

    assert "flussaue" in words()
    pagesieve.block_words(workspace, ["Flussauen"])
    assert "flussaue" not in words()


def test_review_asks_about_a_topic_that_the_model_knows_by_a_merged_id(workspace, fill):
    fill(unlabelled(labelled_pages(9)))
    pagesieve.add_topic(workspace, "Gewässer")
    pagesieve.merge_topics(workspace, "wasser", "gewaesser")
    assert {item.topic for item in pagesieve.review(workspace, topic="wasser")} == {"gewaesser"}


@pytest.fixture
def large(monkeypatch):
    """Let 120 labelled pages and 60 others count as a large index."""
    monkeypatch.setattr(shortlist, "_MANY_PAGES", 50)
    for name in ("_LEAST_OF_A_CLASS", "_DOUBTED", "_UNSURE", "_USUAL"):
        monkeypatch.setattr(shortlist, name, 10)
    monkeypatch.setattr(cross_fit, "_LEAST_TOTAL_WEIGHT", 50)


def review_from_solr(workspace, **options):
    """Review without cached counts. Also return how many pages were read."""
    shutil.rmtree(workspace.home / "cache", ignore_errors=True)
    reports = []
    watched = pagesieve.Workspace(
        workspace.folder,
        index=workspace.index_name,
        solr=workspace.named_solr,
        progress=reports.append,
    )
    items = pagesieve.review(watched, limit=3, **options)
    return items, sum(each.total for each in reports if each.step == "Reading term vectors")


def test_large_index_is_reviewed_from_a_shortlist(workspace, fill, large):
    pages = labelled_pages(180)
    wrong = [page | {"relevant": not page["relevant"]} for page in pages[:3]]
    fill(wrong + pages[3:120] + unlabelled(pages[120:]))

    # The starter has not learned these labels, so all pages are read.
    items, read = review_from_solr(workspace)
    assert set(urls(items, "suspect")) == {page["url"] for page in wrong}
    assert len(urls(items, "unlabelled")) == 3
    assert read == 180

    pagesieve.train(workspace, "own", base="none")
    pagesieve.settle(workspace, wrong[0]["url"], "confirm")
    items, read = review_from_solr(workspace, base="own")
    assert set(urls(items, "suspect")) == {page["url"] for page in wrong[1:]}
    assert read == 1 + 15 + 25


def test_shortlist_of_pinned_labels_has_no_suspect(workspace, fill, large):
    pages = labelled_pages(120)
    pages[0]["relevant"] = not pages[0]["relevant"]
    fill(pages)
    pagesieve.train(workspace, "own", base="none")
    pins = [(page["url"], Label(page["relevant"]).all_pinned()) for page in pages]
    workspace.labels().label_pages(pins)
    assert pagesieve.review(workspace, base="own") == []


def test_scores_on_another_subject_make_no_shortlist(workspace, fill, large):
    pages = [page | {"relevant": not page["relevant"]} for page in labelled_pages(180)]
    fill(pages[:120] + unlabelled(pages[120:]))
    pagesieve.train(workspace, "own", base="none")
    _, read = review_from_solr(workspace, base="own")
    assert read == 180


def test_shortlist_before_the_first_label_needs_the_scores_of_the_base(workspace, fill, large):
    fill(unlabelled(labelled_pages(60)))
    items, read = review_from_solr(workspace)
    assert (len(items), read) == (3, 25)
    _, read = review_from_solr(workspace, base="starter-words")
    assert read == 60
