"""Checks the names that users give to things, and words the error for one that does not exist."""

import re
from collections.abc import Iterable

from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.alphabet import alphabetical

_NAME = re.compile(r"\w[\w.-]{0,79}")
_ASCII_NAME = re.compile(_NAME.pattern, re.ASCII)
# Bounds the names that an error lists.
_MAX_CHOICES = 25


def checked_name(kind: str, name: str) -> str:
    """Return the name if it is plain enough for paths and URLs, and else raise an error."""
    pattern = _ASCII_NAME if kind == "index" else _NAME
    if not pattern.fullmatch(name):
        raise PagesieveError(
            "{problem} Use up to 80 letters, digits, '-', '_' and '.'.",
            problem=_is_invalid(kind, name),
        )
    return name


def unknown(kind: str, name: str, known: Iterable[str], remedy: Message | None = None) -> NotFound:
    """Build the error for a name that does not exist, listing those that do."""
    message = _does_not_exist(kind, name)

    names = sorted(known, key=lambda other: (alphabetical(other), other))
    if names:
        choices = names[:_MAX_CHOICES]
        if len(names) > _MAX_CHOICES:
            choices.append("…")
        message = Message(
            "{problem} Choose from: {choices}.", problem=message, choices=", ".join(choices)
        )

    if remedy:
        message = Message("{problem} {remedy}", problem=message, remedy=remedy)
    return NotFound(message)


# Each kind has a sentence of its own below, as in other languages the words around it depend on it.


def _is_invalid(kind: str, name: str) -> Message:
    """Say that a name is not allowed for this kind of thing."""
    sentences = {
        "dictionary": Message("{name!r} is no valid dictionary name.", name=name),
        "index": Message("{name!r} is no valid index name.", name=name),
        "model": Message("{name!r} is no valid model name.", name=name),
        "sample": Message("{name!r} is no valid sample name.", name=name),
        "set": Message("{name!r} is no valid set name.", name=name),
        "site": Message("{name!r} is no valid site name.", name=name),
        "token": Message("{name!r} is no valid token name.", name=name),
    }
    if kind in sentences:
        return sentences[kind]
    return Message("{name!r} is no valid {kind} name.", name=name, kind=kind)


def _does_not_exist(kind: str, name: str) -> Message:
    """Say that no thing of this kind has the name."""
    sentences = {
        "action": Message("There is no action {name!r}.", name=name),
        "algorithm": Message("There is no algorithm {name!r}.", name=name),
        "argument": Message("There is no argument {name!r}.", name=name),
        "class": Message("There is no class {name!r}.", name=name),
        "dictionary": Message("There is no dictionary {name!r}.", name=name),
        "index": Message("There is no index {name!r}.", name=name),
        "kernel": Message("There is no kernel {name!r}.", name=name),
        "language": Message("There is no language {name!r}.", name=name),
        "method": Message("There is no method {name!r}.", name=name),
        "model": Message("There is no model {name!r}.", name=name),
        "page on the site": Message("There is no page on the site {name!r}.", name=name),
        "provider": Message("There is no provider {name!r}.", name=name),
        "ranking": Message("There is no ranking {name!r}.", name=name),
        "representation": Message("There is no representation {name!r}.", name=name),
        "role": Message("There is no role {name!r}.", name=name),
        "sample": Message("There is no sample {name!r}.", name=name),
        "set": Message("There is no set {name!r}.", name=name),
        "site": Message("There is no site {name!r}.", name=name),
        "stemmer": Message("There is no stemmer {name!r}.", name=name),
        "token": Message("There is no token {name!r}.", name=name),
        "topic": Message("There is no topic {name!r}.", name=name),
        "user": Message("There is no user {name!r}.", name=name),
        "way to split by": Message("There is no way to split by {name!r}.", name=name),
    }
    if kind in sentences:
        return sentences[kind]
    return Message("There is no {kind} {name!r}.", kind=kind, name=name)
