"""One model: how it was made, how good it is, and its threshold."""

from functools import partial
from typing import Annotated

import msgspec
from fastapi import Form, HTTPException, Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import download
from pagesieve.app.web.forms import Flag, Text, Texts, as_name
from pagesieve.app.web.pages.jobs import allowed_job
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.training.evaluation.validation import Validation

router = routes("trainer", "/training")


@router.get("/models/{name}")
def show_model(visit: CurrentVisit, name: str) -> Response:
    """Show a model, with its figures from training and its rules if it has any."""
    model = pagesieve.get_model(visit.workspace, name)

    try:
        validation = msgspec.convert(model.made.get("validation"), Validation)
    except msgspec.ValidationError:  # An imported model may have any record.
        validation = None

    try:
        rules = pagesieve.get_rules(visit.workspace, name)
    except PagesieveError:  # Only some learners make rules.
        rules = []

    return visit.page(
        "advanced/model.html",
        model=model,
        uses_meaning=visit.workspace.models.load(name).uses_meaning,
        validation=validation,
        rules=rules,
    )


@router.get("/models/{name}/download")
def download_model(visit: CurrentVisit, name: str) -> Response:
    write = partial(pagesieve.export_model, visit.workspace, name)
    return download(f"{name}.model", write)


@router.post("/models/{name}/test")
def evaluate_model(
    visit: CurrentVisit,
    name: str,
    sets: Texts = (),
    learning_curve: Flag = False,
) -> Response:
    visit.workspace.models.path(name)  # Refuses an unknown model before a job starts.
    arguments = {"model": name, "sets": sets, "learning_curve": learning_curve}
    return visit.run_as_job("evaluate", arguments)


@router.post("/models/{model}/threshold")
def set_threshold(
    visit: CurrentVisit,
    model: str,
    name: Text,
    threshold: Annotated[float, Form()],
) -> Response:
    """Save a copy of the model with another threshold, under a new `name`."""
    copy = pagesieve.set_threshold(visit.workspace, model, threshold, as_name(name))
    notice = visit._("The new model is saved. It is not in use yet.")
    return visit.redirect(f"/training/models/{copy.name}", notice)


@router.post("/models/{name}/delete")
def remove_model(visit: CurrentVisit, name: str) -> Response:
    pagesieve.remove_model(visit.workspace, name)
    notice = visit._("The model %(name)s is deleted.", name=name)
    return visit.redirect("/training/models", notice)


@router.get("/reports/{id}")
def download_report(visit: CurrentVisit, id: int) -> Response:
    """Answer with the result of a finished test or comparison, as an HTML file."""
    job = allowed_job(visit, id)
    if job.action not in ("evaluate", "compare") or job.state != "done":
        raise HTTPException(404)

    result = pagesieve.job_result(visit.workspace, id)
    write = partial(pagesieve.write_report, visit.workspace, result)
    return download(f"report-{id}.html", write)
