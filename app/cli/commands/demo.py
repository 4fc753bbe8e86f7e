"""`pagesieve demo`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.commands.serve import announce_portal
from pagesieve.app.cli.output.demo import format_demo_ending, format_demo_step

if TYPE_CHECKING:
    from pagesieve.app.demo.tour import DemoStep

commands = group()


@command(commands, "demo")
def demo(
    run: Run,
    no_serve: Annotated[bool, Option("--no-serve", help="Stop before the portal.")] = False,
    port: Annotated[
        int, Option(min=0, max=65535, help="The portal's port. Default: any free one.")
    ] = 0,
) -> None:
    """Crawl a bundled town website, correct a few verdicts, train and open the portal."""

    def show_step(step: "DemoStep") -> None:
        run.show(step, format_demo_step)

    def open_portal(url: str) -> None:
        import webbrowser

        announce_portal(run, url)
        # A text browser would take over the terminal.
        if sys.stdout.isatty() and _has_desktop():
            webbrowser.open(url)

    with pagesieve.demo(run.workspace, show_step):
        run.note(format_demo_ending(local_solr=not run.workspace.named_solr))
        if not no_serve:
            pagesieve.serve(run.workspace, port=port, ready=open_portal)


def _has_desktop() -> bool:
    """Tell whether a browser would open in a window of its own."""
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
