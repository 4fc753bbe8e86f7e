import pytest
from playwright.sync_api import expect
from samples import labelled_pages, unlabelled
from web_app import assert_accessible, finished, said

import pagesieve
from pagesieve.app.actions.labels import counts as label_counts
from pagesieve.app.actions.labels.reports import list_complaints, report_verdict
from pagesieve.app.actions.labels.review_queue import review_queue
from pagesieve.app.demo.site import serve_town
from pagesieve.app.web.evidence_marks import mark_evidence
from pagesieve.plugin.verdict import Evidence
from pagesieve.store.labels.labels import Label

PATIENT = 90_000


def test_trainer_goes_from_a_crawl_to_other_search_results_and_back(workspace, start_web, browse):
    with serve_town() as town:
        pagesieve.crawl(workspace, [town], delay=0)
    web = start_web()
    page, theatre = browse(web, "trainer", "/training"), f"{town}kultur/theater.html"

    def press(name):
        page.get_by_role("button", name=name).or_(
            page.locator(".content").get_by_role("link", name=name)
        ).click()

    def sees(text):
        expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENT)
        page.wait_for_load_state()

    def portal_has_the_theatre():
        hits = pagesieve.search(workspace, "Theater", relevant=True).hits
        found = theatre in [hit.url for hit in hits]
        assert (theatre in web.client().get("/?q=Theater").text) == found
        return found

    assert not portal_has_the_theatre()
    assert_accessible(page)
    press("Next: choose pages")
    for name, sections in [
        ("Kultur & Familie", ["kultur", "familie"]),
        ("Alles andere", ["umwelt", "abfall"]),
    ]:
        press("Add a set")
        page.get_by_label("Name").fill(name)
        for section in sections:
            page.get_by_label(f"/{section}/").check()
        count = pagesieve.preview_set(workspace, urls=[f"/{x}/" for x in sections]).pages
        expect(page.locator(".count")).to_have_text(f"{count} pages", timeout=PATIENT)
        if "kultur" in sections:
            assert_accessible(page)
        press("Save the set")
    assert_accessible(page)
    press("Alles-andere")
    assert_accessible(page)
    press("Label this set")
    page.get_by_label("Not relevant").check()
    page.get_by_text("Give topics too").click()
    assert_accessible(page)
    press("Save the label")
    press("Label Kultur-Familie")
    page.get_by_label("Relevant", exact=True).check()
    press("Save the label")
    assert_accessible(page)

    press("Next: review")
    assert_accessible(page)
    press("Find pages to review")
    sees("Page 1 of")
    assert page.locator("mark").count()
    assert_accessible(page)
    first = review_queue(workspace, "trainer").question.page.url
    for key, number in [("y", 2), ("s", 3), ("u", 2), ("u", 1)]:
        page.keyboard.press(key)
        sees(f"Page {number} of")
        assert workspace.labels().labelled_pages() == [first] * (number > 1)
    page.get_by_label("Answer with single keys").uncheck()
    page.keyboard.press("y")
    page.reload()
    expect(page.get_by_label("Answer with single keys")).not_to_be_checked()
    page.get_by_label("Answer with single keys").check()
    page.keyboard.press("t")
    page.get_by_label("Water").check()
    expect(page.locator("#ticked")).to_contain_text("Water")
    page.keyboard.press("n")
    sees("Page 2 of")
    own = workspace.labels().on_pages([first])[first]
    assert own.relevant is False and own.also_topics == ("wasser",) and own.topics is None
    assert_accessible(page)

    press("Next: train")
    page.get_by_label("Name of the new model").fill("Stadt leben")
    assert_accessible(page)
    press("Train the model")
    sees("Before: starter")
    assert not pagesieve.get_model(workspace, "Stadt-leben").made["same_as_base"]
    assert_accessible(page)
    press("Next: compare")
    page.get_by_text("Test models on the same pages").click()
    assert_accessible(page)
    press("Next: use")
    assert_accessible(page)
    press("See what would change")
    sees("Newly relevant")
    assert_accessible(page)
    assert not portal_has_the_theatre()
    press("Put Stadt-leben in use")
    sees("The pages are re-scored with Stadt-leben")
    assert portal_has_the_theatre()
    press("Go back to starter")
    sees("The pages are re-scored with starter")
    assert not portal_has_the_theatre()


@pytest.mark.parametrize("answer", ["yes", "no", "remove", "skip"])
def test_undo_restores_the_label_the_decision_and_the_complaint(workspace, fill, web, answer):
    pages = labelled_pages(4)
    fill(pages[:3] + unlabelled(pages[3:]))
    urls = [page["url"] for page in pages]
    pagesieve.label(workspace, urls[1], relevant=False, topics=[])
    pagesieve.settle(workspace, urls[2], "remove")
    for url in urls:
        report_verdict(workspace, url, "member", relevant=True, note="<b>Bitte</b> prüfen")

    def state():
        decisions = {url: held.decision for url, held in workspace.index().get(urls).items()}
        return workspace.labels().on_pages(urls), decisions, set(list_complaints(workspace))

    client, before = web.client("trainer"), state()
    assert "&lt;b&gt;Bitte" in client.get("/training/review").text
    for url in [urls[0], *urls]:  # The first is sent twice, as by a double click.
        last = client.submit("/training/review/answer", url=url, answer=answer, topics=["boden"])
    assert "No page is left" in said(last) and (state() == before) == (answer == "skip")
    if answer in ("yes", "no"):
        assert {(x.relevant, x.topics) for x in state()[1].values()} == {
            (answer == "yes", ("boden",))
        }
        assert list_complaints(workspace) == []
    for step in (4, 4, 3, 2, 1):
        last = client.submit("/training/review/undo", step=step)
    assert state() == before and "Page 1 of 4" in said(last) and urls[0] in last.text


def test_undo_spares_a_later_label_and_untouched_topics_stay_unjudged(workspace, fill, web):
    fill(unlabelled(pages := labelled_pages(1)))
    client, url = web.client("trainer"), pages[0]["url"]
    report_verdict(workspace, url, "member", relevant=False)
    shown = review_queue(workspace, "trainer").question.topics
    client.submit("/training/review/answer", url=url, answer="no", topics=shown)
    assert workspace.labels().on_pages([url]) == {url: Label(False, None, ("relevant",))}
    pagesieve.label(workspace, url, relevant=True)
    assert "keeps the newer label" in said(
        client.submit("/training/review/undo", "/training/review", step=1)
    )
    assert workspace.labels().on_pages([url])[url].relevant


def test_round_about_a_topic_changes_only_that_topic(workspace, fill, web, browse):
    first, *others = labelled_pages(90)
    fill([first | {"topics": ["abfall"]}, *others])
    client = web.client("trainer")
    asked = finished(client, client.submit("/training/review/start", limit=1, topic="wasser"))
    assert "Is this page about Water?" in said(asked) and "This label may be wrong" in said(asked)
    client.submit("/training/review/answer", url=first["url"], answer="yes", topics=["abfall"])
    assert pagesieve.why(workspace, first["url"]).label == Label(
        True, ("abfall", "wasser"), ("topic:wasser",), also_topics=("wasser",)
    )
    assert_accessible(page := browse(web, "trainer", "/training/review"))
    report_verdict(workspace, first["url"], "member", relevant=False, note="Veraltet")
    page.reload()
    expect(page.get_by_text("Reported by member")).to_be_visible()
    assert_accessible(page)


def test_set_form_previews_without_scripts_and_keeps_what_was_typed(workspace, fill, web):
    fill(unlabelled(pages := labelled_pages(18)))
    client, path = web.client("trainer"), "/training/sets/new"
    rule = {
        "urls": "/wasser/, /abfall/\r\n",
        "not_urls": "/1-0$",
        "sites": ["a.example", "b.example"],
    }
    preview = client.submit(path, path, preview="page", **rule)
    assert (
        "7 pages" in said(preview)
        and "/1-0$</textarea>" in preview.text
        and workspace.sets.all() == []
    )
    refused = client.submit(path, path, name="Leer", urls="/nirgends/")
    assert refused.status_code == 400 and "/nirgends/</textarea>" in refused.text
    client.submit(
        path, path, name="Mülltrennung: Liste!", pages=f"{pages[0]['url']}\n\nneu.example/seite"
    )
    (made,) = pagesieve.list_sets(workspace)
    assert (made.name, made.pages, made.not_indexed) == ("Mülltrennung-Liste", 1, 1)
    client.submit("/training/sets/remove", name=made.name)
    assert workspace.sets.all() == []


def test_label_form_replaces_pins_and_shows_conflicts(workspace, fill, web, browse):
    fill(unlabelled(labelled_pages(9)))
    pagesieve.add_set(workspace, "all")
    pagesieve.add_set(workspace, "office", urls=["/rathaus/"])
    client, path = web.client("trainer"), "/training/labels/set"
    client.submit(path, name="all", relevant="no", topics=["boden"])
    client.submit(path, name="all", relevant="no")
    assert pagesieve.get_set(workspace, "all").label == Label(False)
    pinned = finished(client, client.submit(path, name="office", relevant="yes", pin="true"))
    assert "office and all share 3 pages" in said(pinned) and "share 3 pages" in said(
        client.get("/training/labels")
    )
    assert_accessible(browse(web, "trainer", pinned.url.removeprefix(web.url)))
    assert pagesieve.search(workspace, relevant=True).total == 9
    assert "taken off" in said(
        finished(client, client.submit("/training/labels/clear", name="office"))
    )
    assert pagesieve.search(workspace, relevant=True).total == 6


def test_labels_go_through_a_spreadsheet_and_a_bad_row_names_the_users_file(workspace, fill, web):
    fill(pages := labelled_pages(3))
    client, url = web.client("trainer"), pages[0]["url"]
    sheet = client.get("/training/labels/download").content

    def upload(content):
        return said(
            client.submit(
                "/training/labels/upload", "/training/labels", {"file": ("meine.csv", content)}
            )
        )

    assert "This file changes nothing." in upload(sheet)
    assert "meine.csv line 2" in upload(f"url;relevant\n{url};vielleicht".encode())
    assert "1 label will change." in upload(f"URL;Relevant\r\n{url};Nein".encode("utf-16"))
    client.submit("/training/labels/clear-page", url=url)
    assert url not in workspace.labels().labelled_pages()


def test_pages_say_what_is_missing_or_unfair_before_any_job(workspace, fill, web):
    client = web.client("trainer")
    assert "There are no pages yet" in said(client.get("/training"))
    assert "There is nothing to learn yet" in said(client.get("/training/train"))
    fill(page | {"topics": None} for page in labelled_pages(9) if page["relevant"])
    assert "Train the model" in said(client.get("/training/train"))  # One kind is enough.
    fill(
        [*labelled_pages(12), {"url": "https://a.example/leer", "title": "404", "relevant": False}]
    )
    pagesieve.train(workspace, "same")
    pagesieve.train(workspace, "own", base="none")
    refused = client.submit("/training/models", "/training/models", models=["own", "starter"])
    assert "No labelled page is new" in said(refused)
    assert pagesieve.list_jobs(workspace)[0].action == "train"
    fill(labelled_pages(6, seed=2))
    finished(client, client.submit("/training/models", models=["own", "starter"]))
    assert pagesieve.job_result(workspace, pagesieve.list_jobs(workspace)[0].id).left_out == 12
    pagesieve.remove_model(workspace, "own")
    assert "Your labels changed nothing" in said(client.get("/training/models"))


def test_counts_of_a_large_index_are_estimated_without_counting_a_page_twice(
    workspace, fill, monkeypatch
):
    pages = labelled_pages(90)
    fill(pages[:5] + unlabelled(pages[5:]))
    for name, part, relevant in [("site", "a.example", False), ("water", "/wasser/", True)]:
        pagesieve.add_set(workspace, name, urls=[part])
        pagesieve.label(workspace, name, relevant=relevant)
    exact = label_counts.count_labels(workspace)
    monkeypatch.setattr(label_counts, "SMALL_INDEX", 10)
    estimated = label_counts.count_labels(workspace)
    assert exact.exact and not estimated.exact
    assert (
        (estimated.relevant, estimated.irrelevant) == (exact.relevant, exact.irrelevant) == (32, 19)
    )


def test_previous_model_is_remembered_until_it_is_removed(workspace):
    pagesieve.import_model(workspace, workspace.models.path("starter"), "copy")
    assert workspace.models.previous() is None
    for name in ("copy", "starter", "starter"):
        pagesieve.use_model(workspace, name)
    assert workspace.models.previous() == "copy"
    pagesieve.remove_model(workspace, "copy")
    pagesieve.import_model(workspace, workspace.models.path("starter"), "copy")
    assert workspace.models.previous() is None


def test_marking_finds_every_spelling_and_loses_no_text():
    text = "Die STRASSE, die Straße und der Straßenlärm.\n" + "Lärm ist laut. " * 200
    shown, folded = mark_evidence(text, [Evidence("strasse", -1), Evidence("lärm", 2)])
    assert [piece for piece, weight in shown[0] if weight] == ["STRASSE", "Straße"] and folded
    assert "".join(piece for paragraph in shown + folded for piece, _ in paragraph) == text.replace(
        "\n", ""
    )
