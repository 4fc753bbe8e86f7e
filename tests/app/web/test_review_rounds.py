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

    client.submit(f"{REVIEW}/undo", step=1)
    assert review_queue(workspace, "trainer").left >= 5

    client.submit(f"{REVIEW}/end")
    assert "Page 1 of 1" in said(client.submit(f"{REVIEW}/reports"))
    answer_next(client, workspace, "skip")
    assert "Page 1 of 1" in said(client.submit(f"{REVIEW}/undo", step=1))


def test_new_reports_leave_an_ended_round_ended_and_make_one_of_their_own(workspace, fill, web):
    fill(PAGES)
    client = web.client("trainer")
    pagesieve.report_verdict(workspace, PAGES[0]["url"], "member", note="Veraltet")
    answer_next(client, workspace, "yes")
    client.submit(f"{REVIEW}/end")
    for page in PAGES[1:3]:
        pagesieve.report_verdict(workspace, page["url"], "member", note="Veraltet")

    ended = said(client.get(REVIEW))
    assert "You have ended the round" in ended
    assert "2 open reports" in ended
    assert "Page 1 of 2" in said(client.submit(f"{REVIEW}/reports"))
    answer_next(client, workspace, "skip")
    assert "No page is left in this round" in said(answer_next(client, workspace, "skip"))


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
    assert_accessible(page)

    page.keyboard.press("t")
    for key in ["Tab"] * 30 + ["Shift+Tab"] * 30:
        page.keyboard.press(key)
        assert page.evaluate(IS_UNCOVERED)

    press(page, "Runde beenden", then="1 offene Meldung")


def test_phone_shows_the_page_in_question_with_the_buttons(workspace, fill, web, browse):
    pages = unlabelled(labelled_pages(12))
    fill(page | {"title": WORDS["wasser"] * 3} for page in pages)
    for page in pages[:2]:
        pagesieve.report_verdict(workspace, page["url"], "member", note="Bitte prüfen. " * 30)
    pagesieve.draw_sample(workspace, "Stichprobe-im-Januar", size=10)
    phone = {"width": 360, "height": 640}
    page = browse(web, "admin", "/?lang=de", viewport=phone, java_script_enabled=False)

    for path in ("training/review", "training/samples/Stichprobe-im-Januar"):
        page.goto(path)
        page.locator(".answers button").first.press("Enter")
        page.locator("form.last").wait_for()
        title = page.locator(".review .card h2").bounding_box()
        text = page.locator(".marked-text > p:not(.marks)").first.bounding_box()
        buttons = page.locator(".decision").bounding_box()
        two_lines = 56
        assert 0 < title["y"] < text["y"] < buttons["y"] - two_lines
        assert not page.locator(".previous").is_visible()

    assert_accessible(browse(web, "trainer", f"/{path}", viewport=phone))
