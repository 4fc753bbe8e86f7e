"""Prints docs/reference.md, from the commands, settings and functions themselves."""

import ast
import inspect
import json
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import msgspec
import typer.main
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

import pagesieve
from pagesieve.app.cli.main import cli
from pagesieve.store.settings import Settings

Parameter = TyperArgument | TyperOption

# Every command has these options, so the page lists them only once.
COMMON_OPTIONS = ("index", "solr", "as_json")

# Functions are listed by the folder that they are in.
HEADINGS_BY_FOLDER = {
    "index": "Pages, sites and Solr",
    "labels": "Sets, labels and topics",
    "models": "Models and dictionaries",
    "editing": "Synonyms, promotions and statistics",
    "accounts": "Users and tokens",
}
OTHER_HEADING = "Backups, jobs and the server"

INTRODUCTION = """\
# Reference

This page lists every [command](#commands), [setting](#settings) and [Python function](#python).
It is generated from the code, by `python docs/make_reference.py > docs/reference.md`."""

COMMANDS_INTRODUCTION = """\
## Commands

Results go to standard output, and progress goes to standard error.
An argument in [brackets] is optional, and one that ends in … takes several values.

Every command takes these options:"""

SETTINGS_INTRODUCTION = """\
## Settings

Settings are read from the file `pagesieve.toml` in the workspace.
Those without a dot stand at the top of the file. The others stand in a section.
This example sets `index` and `web.name`:

```toml
index = "pages"

[web]
name = "Umweltportal Musterland"
```"""

FUNCTIONS_INTRODUCTION = """\
## Python

After `import pagesieve`, call a function like `pagesieve.search(workspace, "Klima")`.
Arguments after the `*` must be passed by name.
`help(pagesieve.search)` shows a function's types and its whole description."""


def reference() -> str:
    """Write the whole page."""
    blocks = [INTRODUCTION, *commands_section(), *settings_section(), *functions_section()]
    return "\n\n".join(blocks)


def commands_section() -> list[str]:
    """Write the common options, a table of contents, and then each command."""
    root = typer.main.get_command(cli)
    search = root.commands["search"]
    common = [parameter for parameter in search.params if parameter.name in COMMON_OPTIONS]

    blocks = [COMMANDS_INTRODUCTION, parameter_list(common)]
    blocks += ["These are the commands:", table_of_commands(root)]
    for name, command in root.commands.items():
        blocks.append(f"### {name}")
        if isinstance(command, TyperGroup):
            blocks += describe_group(name, command)
        else:
            blocks += describe_command(name, command)
    return blocks


def table_of_commands(root: TyperGroup) -> str:
    """Write a table with a link to each command."""
    rows = ["| command | what it does |", "|---|---|"]
    for name, command in root.commands.items():
        rows.append(f"| [{name}](#{name}) | {first_line(command.help)} |")
    return "\n".join(rows)


def describe_group(name: str, group: TyperGroup) -> list[str]:
    """Describe a group of commands, such as `sites`."""
    blocks = [group.help]
    for inner_name, command in group.commands.items():
        path = f"{name} {inner_name}"
        blocks.append(f"#### {path}")
        blocks += describe_command(path, command)
    return blocks


def describe_command(path: str, command: TyperCommand) -> list[str]:
    """Write a command's usage, its help, and its own arguments and options."""
    own = [parameter for parameter in command.params if parameter.name not in COMMON_OPTIONS]
    arguments = [usage_of(parameter) for parameter in own if isinstance(parameter, TyperArgument)]
    usage = " ".join(["pagesieve", path, *arguments])

    blocks = [f"`{usage}`", command.help]
    explained = [parameter for parameter in own if parameter.help]
    if explained:
        blocks.append(parameter_list(explained))
    return blocks


def usage_of(argument: TyperArgument) -> str:
    """Write an argument as a line of usage shows it, such as [URLS…]."""
    usage = argument.name.upper()
    if argument.nargs == -1:
        usage += "…"
    if not argument.required:
        usage = f"[{usage}]"
    return usage


def parameter_list(parameters: Iterable[Parameter]) -> str:
    """Write a list with a line for each argument or option."""
    lines = []
    for parameter in parameters:
        line = f"- `{spelling_of(parameter)}`: {parameter.help}"
        if parameter.default is True:
            line += f" `{parameter.secondary_opts[0]}` turns this off."
        elif parameter.default:
            line += f" Default: {parameter.default}."
        lines.append(line)
    return "\n".join(lines)


def spelling_of(parameter: Parameter) -> str:
    """Write an argument or option as it is typed."""
    if isinstance(parameter, TyperArgument):
        return parameter.name.upper()
    if parameter.is_flag:
        return parameter.opts[0]
    return f"{parameter.opts[0]} VALUE"


def settings_section() -> list[str]:
    """Write a table of all settings."""
    defaults = Settings()

    rows = ["| setting | default | meaning |", "|---|---|---|"]
    rows += setting_rows(defaults, prefix="")
    for name, value in msgspec.structs.asdict(defaults).items():
        if isinstance(value, msgspec.Struct):
            rows += setting_rows(value, prefix=f"{name}.")
    return [SETTINGS_INTRODUCTION, "\n".join(rows)]


def setting_rows(defaults: msgspec.Struct, prefix: str) -> list[str]:
    """Write a row for each setting in one section of the file."""
    rows = []
    for name, meaning in field_docstrings(type(defaults)).items():
        default = json.dumps(getattr(defaults, name))
        rows.append(f"| `{prefix}{name}` | `{default}` | {meaning} |")
    return rows


def field_docstrings(section: type) -> dict[str, str]:
    """Read the docstring below each field from the source, since Python does not keep these."""
    (definition,) = ast.parse(inspect.getsource(section)).body

    docstrings = {}
    for field, following in pairwise(definition.body):
        if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr):
            docstrings[ast.unparse(field.target)] = ast.literal_eval(following.value)
    return docstrings


def functions_section() -> list[str]:
    """List the public functions, grouped by what they work on."""
    headings = [*HEADINGS_BY_FOLDER.values(), OTHER_HEADING]
    entries: dict[str, list[str]] = {heading: [] for heading in headings}
    for name in pagesieve.__all__:
        function = getattr(pagesieve, name)
        if inspect.isfunction(function):
            folder = function.__module__.split(".")[-2]
            heading = HEADINGS_BY_FOLDER.get(folder, OTHER_HEADING)
            summary = first_line(inspect.getdoc(function))
            entries[heading].append(f"- `{name}{signature_of(function)}`\\\n  {summary}")

    blocks = [FUNCTIONS_INTRODUCTION]
    for heading in headings:
        blocks.append(f"### {heading}")
        blocks.append("\n".join(entries[heading]))
    return blocks


def signature_of(function: Callable[..., Any]) -> str:
    """Write a function's parameters with their defaults, and without their types."""
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")

        if parameter.default is parameter.empty:
            parts.append(parameter.name)
        elif callable(parameter.default):  # Its repr holds an address, which changes at each run.
            parts.append(f"{parameter.name}=…")
        else:
            parts.append(f"{parameter.name}={parameter.default!r}")
    return f"({', '.join(parts)})"


def first_line(text: str) -> str:
    """Return the first line of a help text or docstring."""
    return text.partition("\n")[0]


if __name__ == "__main__":
    print(reference())
