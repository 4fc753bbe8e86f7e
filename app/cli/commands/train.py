"""`pagesieve train`."""

from typing import Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import BaseOption, SetsOption, one_of
from pagesieve.app.cli.output.models import format_trained
from pagesieve.training.learners import LEARNERS
from pagesieve.training.method import DEFAULT_KERNEL, KERNELS, REPRESENTATIONS

commands = group()


@command(commands, "train")
def train(
    run: Run,
    name: str,
    set: SetsOption = None,
    describe: Annotated[
        str | None, Option(help="Learn from this sentence about the subject, in place of labels.")
    ] = None,
    topic: Annotated[
        str | None, Option(help="With --describe: add the subject to the base, as this topic.")
    ] = None,
    words_only: Annotated[
        bool, Option("--words-only", help="Make a model that needs no encoder.")
    ] = False,
    algorithm: Annotated[str, Option(help=f"{one_of(LEARNERS)}.")] = "svm",
    dictionary: Annotated[
        str | None, Option(help="Learn only from this dictionary's terms.")
    ] = None,
    base: BaseOption = None,
    precision: Annotated[
        float | None, Option(help="Set the threshold of relevance to reach this precision.")
    ] = None,
    recall: Annotated[
        float | None, Option(help="Set the threshold of relevance to reach this recall.")
    ] = None,
    clean: Annotated[
        bool, Option("--clean", help="Leave out pages whose label is very likely wrong.")
    ] = False,
    representation: Annotated[
        str | None,
        Option(help=f"{one_of(REPRESENTATIONS)}. Default: the learner's."),
    ] = None,
    weights: Annotated[
        str | None,
        Option(help="The emphasis of title, headings, emphasis and body. Default: 4,3,2,1."),
    ] = None,
    kernel: Annotated[
        str | None, Option(help=f"For kernel-svm: {one_of(KERNELS)}. Default: {DEFAULT_KERNEL}.")
    ] = None,
    neighbours: Annotated[int | None, Option(help="For knn. Default: 7.")] = None,
    single_label: Annotated[
        bool, Option("--single-label", help="Give a page one topic, or reject it.")
    ] = False,
    max_pages: Annotated[
        int | None, Option(help="Learn from a fixed random choice of this many pages.")
    ] = None,
    slow: Annotated[bool, Option("--slow", help="Start even if it will take hours.")] = False,
) -> None:
    """Make a model from the labelled pages or from a sentence, and say how good it is."""
    from pagesieve.app.actions.arguments import numbers

    trained = pagesieve.train(
        run.workspace,
        name,
        sets=set or (),
        algorithm=algorithm,
        dictionary=dictionary,
        base=base,
        precision=precision,
        recall=recall,
        clean=clean,
        representation=representation,
        weights=numbers(weights) if weights else None,
        kernel=kernel,
        neighbours=neighbours,
        single_label=single_label,
        max_pages=max_pages,
        slow=slow,
        words_only=words_only,
        describe=describe,
        topic=topic,
    )
    run.show(trained, format_trained)
