"""Ending a round of review, the reports that stay open, and reviewing on a phone."""

from samples import WORDS, labelled_pages, unlabelled
from web_app import assert_accessible, finished, press, said

import pagesieve
from pagesieve.app.actions.labels.review_queue import review_queue

REVIEW = "/training/review"
PAGES = unlabelled(labelled_pages(6))
IS_UNCOVERED = """() => {
  const bar = document.querySelector(".decision");
  const focused = document.activeElement;
  if (focused === document.body || bar.contains(focused)) return true;
  return focused.getBoundingClientRect().bottom <= bar.getBoundingClientRect().top;
}"""


def answer_next(client, workspace, answer):
    url = review_queue(workspace, "trainer").question.page.url
    return client.submit(f"{REVIEW}/answer", url=url, answer=answer)


def test_ended_round_keeps_its_answers_and_leaves_reports_open(workspace, fill, web):
    fill(PAGES)
    client = web.client("trainer")
    finished(client, client.submit(f"{REVIEW}/start", limit=5))
    answer_next(client, workspace, "yes")
    pagesieve.report_verdict(workspace, PAGES[0]["url"], "member", note="Veraltet")
    queue = review_queue(workspace, "trainer")

    assert "was not ended" in said(client.submit(f"{REVIEW}/end", REVIEW, round=queue.round - 1))
    for _ in range(2):
        ended = said(client.submit(f"{REVIEW}/end", round=queue.round))
        assert "You have ended the round" in ended
        assert "1 open report" in ended
    assert workspace.labels().labelled_pages() == [queue.steps[0].url]
    assert "Waiting" not in said(client.get("/training"))

    assert "Page 2 of 2" in said(client.submit(f"{REVIEW}/reports"))
    client.submit(f"{REVIEW}/undo", step=1)
    assert review_queue(workspace, "trainer").left >= 5


def test_skipped_reports_are_counted_as_open_and_can_be_asked_again(workspace, fill, web):
    fill(PAGES)
    for page in PAGES[:2]:
        pagesieve.report_verdict(workspace, page["url"], "member", note="Bitte prüfen")
    client = web.client("trainer")
    answer_next(client, workspace, "skip")
    last = said(answer_next(client, workspace, "skip"))
    assert "2 open reports" in last
    assert "nothing has changed" in last

    overview = said(client.get("/training"))
    assert "2 open reports" in overview
    assert "Done" not in overview

    assert "Page 1 of 2" in said(client.submit(f"{REVIEW}/reports"))
    answer_next(client, workspace, "yes")
    answer_next(client, workspace, "no")
    assert "Done" in said(client.get("/training"))


def test_buttons_are_in_view_on_a_phone_and_hide_nothing_that_has_the_focus(
    workspace, fill, web, browse
):
    fill([PAGES[0] | {"text": f"{WORDS['wasser']}\n" * 60}])
    pagesieve.report_verdict(workspace, PAGES[0]["url"], "member", note="Bitte prüfen")
    page = browse(web, "trainer", f"{REVIEW}?lang=de", viewport={"width": 360, "height": 640})
    for button in page.locator(".answers button").all():
        box = button.bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= 640
    card = page.locator(".review .card").bounding_box()
    assert card["y"] < page.locator(".decision").bounding_box()["y"]
    assert_accessible(page)

    page.keyboard.press("t")
    for key in ["Tab"] * 30 + ["Shift+Tab"] * 30:
        page.keyboard.press(key)
        assert page.evaluate(IS_UNCOVERED)

    press(page, "Runde beenden", then="1 offene Meldung")
