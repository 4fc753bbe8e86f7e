"""Training with a method of the trainer's choice."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Form, Response

from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, OptionalCount, OptionalShare, Text, Texts, as_name
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.training.method import Method

router = routes("trainer", "/training/methods")


@router.get("")
def method_form(visit: CurrentVisit) -> Response:
    """Show the form. The address may fill it in, as a link in an experiment's result does."""
    return visit.page(
        "advanced/methods.html",
        prefilled=visit.request.query_params,
        dictionaries=visit.workspace.dictionaries.names(),
        models=visit.workspace.models.names(),
    )


@router.post("")
def train(
    visit: CurrentVisit,
    name: Text,
    algorithm: Text,
    sets: Texts = (),
    dictionary: Text = "",
    base: Text = "none",
    representation: Text = "",
    weights: Annotated[tuple[float, ...], Form()] = (),
    kernel: Text = "",
    neighbours: OptionalCount = None,
    single_label: Flag = False,
    words_only: Flag = False,
    max_pages: OptionalCount = None,
    aim: Text = "",
    target: OptionalShare = None,
    clean: Flag = False,
    slow: Flag = False,
) -> Response:
    """Train a model, and then show it. `target` is the precision or recall to `aim` for."""
    name = as_name(name)
    visit.workspace.models.check_free(name)

    # The form also sends the fields that it hides, which belong to other choices.
    uses_weights = representation in ("additive", "multiplicative")
    method = Method(
        algorithm=algorithm,
        representation=representation or None,
        weights=weights if weights and uses_weights else None,
        kernel=kernel if algorithm == "kernel-svm" else None,
        neighbours=neighbours if algorithm == "knn" else None,
        single_label=single_label,
        max_pages=max_pages,
        words_only=words_only,
    )

    arguments = {
        **asdict(method),
        "name": name,
        "sets": sets,
        "dictionary": dictionary or None,
        "base": base,
        "clean": clean,
        "slow": slow,
    }
    if aim in ("precision", "recall"):
        arguments[aim] = target
    return visit.run_as_job("train", arguments, then=f"/training/models/{name}")
