"""Steps 4 to 6: training a model, comparing it, and putting it in use."""

from datetime import date

from fastapi import Response

import pagesieve
from pagesieve.app.actions.index.overview import count_other_verdicts
from pagesieve.app.actions.labels.counts import count_labels
from pagesieve.app.actions.models.described_start import described_start
from pagesieve.app.actions.models.models import ModelInfo
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, Text, Texts, as_name
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError

router = routes("trainer", "/training")


@router.get("/train")
def train_form(visit: CurrentVisit) -> Response:
    return visit.page(
        "guided/train.html",
        name=suggest_name(visit),
        counts=count_labels(visit.workspace),
        in_use=visit.workspace.models.in_use(),
        start=described_start(visit.workspace, visit.signed_in.name),
    )


@router.post("/train")
def train(visit: CurrentVisit, name: Text, base: Text = "") -> Response:
    """Train on all labels, on top of `base` or else of the model in use."""
    name = as_name(name) or name  # If nothing is left of it, the error quotes what was typed.
    visit.workspace.models.check_free(name)
    return visit.run_as_job("train", {"name": name, "base": base or None})


@router.get("/models")
def list_models(visit: CurrentVisit) -> Response:
    return visit.page("guided/models.html", models=_newest_models_first(visit))


@router.post("/models")
def compare_models(visit: CurrentVisit, models: Texts = ()) -> Response:
    """Test models on the labelled pages that none of them has learned from."""
    if len(set(models)) < 2:
        raise PagesieveError(visit._("Choose at least two models."))

    unseen = count_labels(visit.workspace, unseen_by=models)
    if unseen.exact and not unseen.labelled:
        raise PagesieveError(
            visit._(
                "No labelled page is new to all of these models, so a test would flatter them."
                " Go by the figures from training, or review some new pages first."
            )
        )
    return visit.run_as_job("compare", {"models": models})


@router.get("/use")
def use_form(visit: CurrentVisit, model: str = "") -> Response:
    return visit.page(
        "guided/use.html",
        models=_newest_models_first(visit),
        chosen=model,
        in_use=visit.workspace.models.in_use(),
        other_verdicts=count_other_verdicts(visit.workspace),
        previous=visit.workspace.models.previous(),
    )


@router.post("/use")
def use_model(visit: CurrentVisit, model: Text, dry_run: Flag = False) -> Response:
    """Re-score the index with a model, or only count what that would change."""
    visit.workspace.models.path(model)  # Refuses an unknown model before a job starts.
    return visit.run_as_job("rescore", {"model": model, "dry_run": dry_run})


def suggest_name(visit: Visit) -> str:
    """Name a new model after today, with a number added if that name is taken."""
    stem = visit._("model-%(date)s", date=date.today())
    taken = {name.casefold() for name in visit.workspace.models.names()}

    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _newest_models_first(visit: Visit) -> list[ModelInfo]:
    names = visit.workspace.models.newest_first()
    return [pagesieve.get_model(visit.workspace, name) for name in names]
