"""The commands that label pages and make, test and manage models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli import training_text as text
from pagesieve.app.cli.command import BaseOption, Run, SetsOption, command, group
from pagesieve.plugin.errors import PagesieveError

commands = group()
sets = group("Name groups of pages.")
topics = group("List and add topics.")
dictionary = group("Choose the terms that a learner sees.")
models = group("List, choose and exchange models.")
for _name, _group in {"sets": sets, "topics": topics, "dictionary": dictionary, "models": models}.items():
    commands.add_typer(_group, name=_name)


@command(sets, "add")
def add_set(
    run: Run,
    name: str,
    url: Annotated[list[str] | None, Option(help="Pages whose URL has this pattern. Repeatable.")] = None,
    not_url: Annotated[list[str] | None, Option(help="But none with this pattern. Repeatable.")] = None,
    site: Annotated[list[str] | None, Option(help="Pages of this site. Repeatable.")] = None,
    not_site: Annotated[list[str] | None, Option(help="But none of this site. Repeatable.")] = None,
    query: Annotated[str, Option(help="The pages that these search words find now.")] = "",
) -> None:
    """Make a set of the pages that meet all the options given."""
    added = pagesieve.add_set(
        run.workspace,
        name,
        urls=url or (),
        not_urls=not_url or (),
        sites=site or (),
        not_sites=not_site or (),
        query=query,
    )
    run.show(added, text.page_set)


@command(sets, "list")
def list_sets(run: Run) -> None:
    """List the index's sets with their sizes, labels and first pages."""
    for info in pagesieve.list_sets(run.workspace):
        run.show(info, text.page_set)


@command(sets, "remove")
def remove_set(run: Run, name: str) -> None:
    """Remove a set and its label. Its pages stay."""
    pagesieve.remove_set(run.workspace, name)
    run.show({"removed": name}, lambda _: f"Removed the set {name}.")


@command(topics, "list")
def list_topics(run: Run) -> None:
    """List the topics' ids and names."""
    for topic in pagesieve.list_topics(run.workspace):
        run.show(topic, lambda shown: f"{shown.id:24} {' / '.join(shown.names.values())}".rstrip())


@command(topics, "add")
def add_topic(run: Run, name: str) -> None:
    """Add a topic."""
    run.show(pagesieve.add_topic(run.workspace, name), lambda topic: f"The topic's id is {topic.id}.")


@command(commands, "label")
def label(
    run: Run,
    target: Annotated[str, Argument(help="A set's name or a page's URL.")],
    relevant: Annotated[bool, Option("--relevant", help="The pages are relevant.")] = False,
    irrelevant: Annotated[bool, Option("--irrelevant", help="The pages are not relevant.")] = False,
    topic: Annotated[list[str] | None, Option(help="The pages have this topic. Repeatable.")] = None,
    no_topics: Annotated[bool, Option("--no-topics", help="The pages have no topic.")] = False,
    pin: Annotated[bool, Option("--pin", help="Also override the model. A label on a URL always does.")] = False,
    clear: Annotated[bool, Option("--clear", help="Take the label off.")] = False,
) -> None:
    """Say what a set or a page is about."""
    if (relevant and irrelevant) or (topic and no_topics) or (clear and (relevant or irrelevant or topic or no_topics)):
        raise PagesieveError("These options contradict each other. Give one for relevance, one for topics, or --clear.")
    if clear:
        pagesieve.clear_label(run.workspace, target)
        run.show({"cleared": target}, lambda _: f"Took the label off {target}.")
        return
    judged = relevant if relevant or irrelevant else None
    result = pagesieve.label(run.workspace, target, relevant=judged, topics=() if no_topics else topic or None, pin=pin)
    run.show(result, text.labelled)


@command(dictionary, "build")
def build_dictionary(
    run: Run,
    name: str,
    set: SetsOption = None,
    method: Annotated[str, Option(help="frequency, chi2 or mutual-information.")] = "chi2",
    size: Annotated[int, Option(min=1, help="Terms for each class.")] = 200,
) -> None:
    """Pick the terms that mark each class, from Solr's term vectors."""
    built = pagesieve.build_dictionary(run.workspace, name, sets=set or (), method=method, size=size)
    run.show(built, text.dictionary_start)


@command(dictionary, "show")
def show_dictionary(run: Run, name: str) -> None:
    """List a dictionary's terms."""
    run.show(pagesieve.get_dictionary(run.workspace, name), text.dictionary)


@command(dictionary, "list")
def list_dictionaries(run: Run) -> None:
    """List the dictionaries."""
    for found in pagesieve.list_dictionaries(run.workspace):
        run.show(found, text.dictionary_line)


@command(commands, "train")
def train(
    run: Run,
    name: str,
    set: SetsOption = None,
    algorithm: Annotated[str, Option(help="svm or nb.")] = "svm",
    dictionary: Annotated[str | None, Option(help="Learn only from this dictionary's terms.")] = None,
    base: BaseOption = None,
    precision: Annotated[float | None, Option(help="Set the threshold of relevance to reach this precision.")] = None,
    recall: Annotated[float | None, Option(help="Set it to reach this recall.")] = None,
    clean: Annotated[bool, Option("--clean", help="Leave out pages whose label is very likely wrong.")] = False,
) -> None:
    """Make a model from the labelled pages, and say how good it is."""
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
    )
    run.show(trained, text.trained)


@command(commands, "evaluate")
def evaluate(run: Run, model: str, set: SetsOption = None) -> None:
    """Test a model on labelled pages that it has not learned from."""
    run.show(pagesieve.evaluate(run.workspace, model, sets=set or ()), text.evaluation)


@command(models, "list")
def list_models(run: Run) -> None:
    """List the models."""
    for info in pagesieve.list_models(run.workspace):
        run.show(info, text.model_line)


@command(models, "show")
def show_model(run: Run, name: Annotated[str | None, Argument(help="Default: the model in use.")] = None) -> None:
    """Show what a model knows and how it was made."""
    run.show(pagesieve.get_model(run.workspace, name), text.model)


@command(models, "use")
def use_model(run: Run, name: str) -> None:
    """Judge new pages with this model."""
    info = pagesieve.use_model(run.workspace, name)
    run.show(info, lambda _: f"{name} is in use. `pagesieve rescore` applies it to the pages already indexed.")


@command(models, "export")
def export_model(
    run: Run, name: str, file: Annotated[Path | None, Argument(help="Default: NAME.model.")] = None
) -> None:
    """Copy a model into a file."""
    path = pagesieve.export_model(run.workspace, name, file)
    run.show({"name": name, "file": str(path)}, lambda _: f"Wrote {path}.")


@command(models, "import")
def import_model(
    run: Run, file: Path, name: Annotated[str | None, Argument(help="Default: the file's.")] = None
) -> None:
    """Add a model from a file."""
    run.show(pagesieve.import_model(run.workspace, file, name), text.model_line)


@command(models, "remove")
def remove_model(run: Run, name: str) -> None:
    """Delete a model that is not in use."""
    pagesieve.remove_model(run.workspace, name)
    run.show({"removed": name}, lambda _: f"Removed the model {name}.")
