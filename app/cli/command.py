"""What all commands share: the options --index, --solr and --json, and the way that they print."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import typer

import pagesieve
from pagesieve.app.actions.job_origin import started_from
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message

if TYPE_CHECKING:
    from pagesieve.app.cli.progress import ProgressLine

_Result = TypeVar("_Result")

_COMMON_OPTIONS = [
    inspect.Parameter(
        "index",
        inspect.Parameter.KEYWORD_ONLY,
        annotation=str | None,
        default=typer.Option(None, "--index", help="The index to work on. Default: pages."),
    ),
    inspect.Parameter(
        "solr",
        inspect.Parameter.KEYWORD_ONLY,
        annotation=str | None,
        default=typer.Option(None, "--solr", help="A Solr server's URL. Default: the local Solr."),
    ),
    inspect.Parameter(
        "as_json",
        inspect.Parameter.KEYWORD_ONLY,
        annotation=bool,
        default=typer.Option(False, "--json", help="Print one JSON object a line."),
    ),
]

# Crawled text must not steer the terminal, so every control character but tab (9) and
# newline (10) is printed as a space.
_CONTROL_CHARACTERS = [*range(9), *range(11, 32), *range(127, 160)]
_CONTROL_TO_SPACE = dict.fromkeys(_CONTROL_CHARACTERS, " ")


@dataclass(frozen=True, slots=True)
class Run:
    """One run of a command: the workspace that it works on, and where its output goes."""

    workspace: "pagesieve.Workspace"
    as_json: bool
    progress: "ProgressLine"

    def show(self, result: _Result, as_text: Callable[[_Result], str]) -> None:
        """Print a result in the words that `as_text` gives it, or as JSON under --json."""
        if sys.stdout.isatty():
            self.progress.close()

        if self.as_json:
            self.show_json(result)
        else:
            print(as_text(result).translate(_CONTROL_TO_SPACE))

    def say(self, text: str, *, json: object) -> None:
        """Print a text that is already worded, or `json` in its place under --json."""
        self.show(json, lambda _: text)

    def show_json(self, result: object) -> None:
        """Print a result as one line of JSON."""
        import msgspec

        line = msgspec.json.encode(result, enc_hook=dict)
        # The text of a PDF holds this character, which some programs take for the end of a line.
        line = line.replace("\u2029".encode(), rb"\u2029")
        sys.stdout.buffer.write(line + b"\n")

    def note(self, text: str) -> None:
        """Print a remark on standard error, where it does not mix with the results."""
        self.progress.close()
        print(text.translate(_CONTROL_TO_SPACE), file=sys.stderr)

    def fail_if(self, failure: Message | None) -> None:
        """End the command with an error, if the result that it has shown is a failure."""
        if failure:
            raise PagesieveError(failure)


def group(name: str | None = None, help: str | None = None) -> typer.Typer:
    """Make a group of commands. Those of a group without a name stand at the top level."""
    return typer.Typer(
        name=name,
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def command(
    parent: typer.Typer, name: str, **context_settings: bool
) -> Callable[[Callable[..., None]], None]:
    """Register a function whose first parameter is the Run, and give it the common options.

    The function's docstring is the command's text in --help.
    """

    def register(function: Callable[..., None]) -> None:
        @wraps(function, assigned=("__name__", "__doc__"))
        def start(index: str | None, solr: str | None, as_json: bool, **options: Any) -> None:
            from pagesieve.app.cli.progress import ProgressLine

            progress = ProgressLine()
            try:
                workspace = pagesieve.Workspace(index=index, solr=solr, progress=progress.update)
                with started_from("terminal" if _has_terminal() else "script"):
                    function(Run(workspace, as_json, progress), **options)
            finally:
                progress.close()

        # Typer reads the options from the signature, so `start` gets that of the function,
        # without the Run and with the common options.
        _run, *own_options = inspect.signature(function).parameters.values()
        parameters = own_options + _COMMON_OPTIONS
        start.__dict__["__signature__"] = inspect.Signature(parameters)
        start.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}

        parent.command(name, context_settings=context_settings)(start)

    return register


def _has_terminal() -> bool:
    """Tell whether a person runs the command, and not a timer or a service."""
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
