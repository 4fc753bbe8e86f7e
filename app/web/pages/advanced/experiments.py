"""Holding pages out, and trying many methods on one split."""

from typing import Annotated

from fastapi import Form, Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, OptionalCount, Text, Texts, as_name
from pagesieve.app.web.pages.advanced.dictionaries import DEFAULT_SIZE
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.training.learners.grid import learner_grid

router = routes("trainer", "/training/experiments")

_EXPERIMENTS_SHOWN = 10


@router.get("")
def list_experiments(visit: CurrentVisit) -> Response:
    """Show the forms for a new experiment, and the latest ones."""
    experiments = pagesieve.list_jobs(
        visit.workspace, actions=["compare", "evaluate"], limit=_EXPERIMENTS_SHOWN
    )
    return visit.page(
        "advanced/experiments.html",
        earlier=experiments,
        dictionaries=visit.workspace.dictionaries.names(),
    )


@router.post("")
def compare_methods(
    visit: CurrentVisit,
    algorithms: Texts = (),
    methods: Texts = (),
    dictionaries: Texts = (),
    representations: Texts = (),
    sets: Texts = (),
    by: Text = "page",
    size: OptionalCount = None,
    single_label: Flag = False,
    max_pages: OptionalCount = None,
) -> Response:
    """Try every ticked learner with every ticked dictionary, or method of building one."""
    if not algorithms:
        raise PagesieveError(visit._("Tick at least one learner."))

    learners = learner_grid(
        algorithms=algorithms,
        representations=representations,
        single_label=single_label,
        max_pages=max_pages,
    )
    if not methods and not dictionaries:
        methods = ("none",)  # The learners then see every word.

    arguments = {
        "learners": learners,
        "methods": methods,
        "dictionaries": dictionaries,
        "sets": sets,
        "by": by,
        "size": size or DEFAULT_SIZE,
    }
    return visit.run_as_job("compare", arguments)


@router.post("/split")
def split_set(
    visit: CurrentVisit,
    name: Text,
    set: Text = "",
    by: Text = "page",
    percent: Annotated[float, Form(gt=0, lt=100)] = 33,
) -> Response:
    """Divide a set, or every labelled page, and hold `percent` of it out for tests."""
    arguments = {
        "set": set or None,
        "name": as_name(name),
        "by": by,
        "test": percent / 100,
    }
    return visit.run_as_job("split_set", arguments)
