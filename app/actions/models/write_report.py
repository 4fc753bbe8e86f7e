"""The action that writes an evaluation or a comparison as one HTML file."""

import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pagesieve.app.actions.models.compare import Comparison
from pagesieve.app.actions.models.evaluate import Evaluation
from pagesieve.app.report import plots, wording
from pagesieve.app.report.destination import checked_destination
from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.store.workspace import Workspace


def write_report(
    workspace: Workspace, result: Evaluation | Comparison, file: str | os.PathLike[str]
) -> Path:
    """Write an evaluation or a comparison as an HTML file that needs no other, and no network."""
    path = checked_destination(file)
    template_name = "evaluation.html" if isinstance(result, Evaluation) else "comparison.html"
    template = _environment(workspace).get_template(template_name)
    html = template.render(result=result)

    with atomic_file(path) as report:
        report.write(html.encode(errors="replace"))
    return path


def _environment(workspace: Workspace) -> Environment:
    """Set up Jinja with the templates of reports, and the functions that they call."""
    folder = Path(plots.__file__).with_name("templates")
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(plots=plots, wording=wording)

    topics = workspace.topics()
    environment.filters["named"] = lambda topic: topics.named(topic).name("en")
    environment.filters["count"] = "{:,}".format
    environment.filters["share"] = "{:.3f}".format
    return environment
