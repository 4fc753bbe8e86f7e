"""Step 3: reviewing one page after another."""

from typing import Annotated

from fastapi import Form, Response
from pydantic import Json

from pagesieve.app.actions.labels.review_queue import (
    WORDS,
    AnsweredDifferently,
    QuestionShown,
    answer_review,
    end_round,
    review_passed_reports,
    review_queue,
    undo_review,
)
from pagesieve.app.actions.models.described_start import described_start
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text, Texts
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.labels.review_steps import Answer

router = routes("trainer", "/training/review")


@router.get("")
def review(visit: CurrentVisit) -> Response:
    """Ask about the next page in the queue, or offer to fill it."""
    queue = review_queue(visit.workspace, visit.signed_in.name)
    if queue.question:
        return visit.page("guided/question.html", queue=queue)

    start = described_start(visit.workspace, visit.signed_in.name)
    return visit.page("guided/review.html", queue=queue, start=start)


@router.post("/start")
def start_review(
    visit: CurrentVisit,
    limit: Annotated[int, Form(ge=1, le=100)],
    topic: Text = "",
    within: Text = "",
    base: Text = "",
) -> Response:
    """Choose the pages to review, perhaps for one topic or `within` one set.

    The choice builds on `base`, or else on the model in use.
    """
    arguments = {
        "limit": limit,
        "topic": topic or None,
        "sets": [within] if within else [],
        "base": base or None,
        "words": WORDS,
    }
    return visit.run_as_job("review", arguments, then="/training/review")


@router.post("/answer")
def answer_question(
    visit: CurrentVisit,
    url: Text,
    answer: Annotated[Answer, Form()],
    topics: Texts = (),
    asked: Annotated[Json[QuestionShown] | None, Form()] = None,
) -> Response:
    """Record an answer. `asked` is the question as the form showed it."""
    user_name = visit.signed_in.name
    # A browser sends nothing for unticked boxes, so only `asked` shows that there were any.
    ticked = topics if topics or asked else None

    try:
        answer_review(visit.workspace, user_name, url, answer, topics=ticked, asked=asked)
    except AnsweredDifferently as conflict:
        return visit.page(
            "guided/answered_differently.html",
            status=409,
            conflict=conflict,
            answer=answer,
            topics=topics,
        )
    return visit.redirect("/training/review")


@router.post("/undo")
def undo_answer(visit: CurrentVisit, step: Annotated[int, Form()], url: Text = "") -> Response:
    undo_review(visit.workspace, visit.signed_in.name, step, url)
    return visit.redirect("/training/review")


@router.post("/end")
def end_review(visit: CurrentVisit, round: Annotated[int | None, Form()] = None) -> Response:
    """End the round, and keep its answers."""
    end_round(visit.workspace, visit.signed_in.name, round)
    return visit.redirect("/training/review")


@router.post("/reports")
def review_reports(visit: CurrentVisit) -> Response:
    """Ask again about the reports that are still open."""
    review_passed_reports(visit.workspace, visit.signed_in.name)
    return visit.redirect("/training/review")
