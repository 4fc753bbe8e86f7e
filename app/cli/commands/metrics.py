"""`pagesieve metrics`."""

import pagesieve
from pagesieve.app.cli.command import Run, command, group

commands = group()


@command(commands, "metrics")
def metrics(run: Run) -> None:
    """Print the sites' and jobs' figures for Prometheus."""
    if run.as_json:
        for sample in pagesieve.metric_samples(run.workspace):
            run.show_json(sample)
    else:
        run.show(pagesieve.metrics(run.workspace), str.rstrip)
