"""A message for users: an id and its arguments, so that each face can word it in its language."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any


@dataclass(frozen=True)
class Named:
    """An argument that commands know by its id, and people by a name in their language."""

    id: str
    names: Mapping[str, str]

    def name(self, language: str) -> str:
        """Return the name in this language, or else the first name, or else the id."""
        if name := self.names.get(language):
            return name
        return next(iter(self.names.values()), self.id)

    def __repr__(self) -> str:
        name = self.name("en")
        if name.casefold() == self.id:
            return repr(self.id)
        return f"{self.id!r} ({name})"


@dataclass(frozen=True, init=False)
class Message:
    """As in gettext, the id is the English text. Its arguments go into it as in `str.format`.

    An argument that must be translated too, such as a reason, is a Message itself.
    """

    id: str
    arguments: Mapping[str, "str | int | float | date | Named | Message"]

    def __init__(self, id: str, /, **arguments: object) -> None:
        plain = {name: _plain(value) for name, value in arguments.items()}
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "arguments", plain)

    def __str__(self) -> str:
        return self.id.format_map(self.arguments) if self.arguments else self.id

    def to_json(self) -> bytes:
        return json.dumps(self, default=_as_json).encode()

    @classmethod
    def from_json(cls, stored: bytes) -> "Message":
        def read(id: str, arguments: dict[str, Any]) -> Message:
            for name, value in arguments.items():
                if isinstance(value, list):
                    arguments[name] = read(*value)
                elif isinstance(value, dict):
                    arguments[name] = Named(**value)
            return cls(id, **arguments)

        return read(*json.loads(stored))


def _as_json(value: date | Named | Message) -> object:
    if isinstance(value, date):
        return str(value)
    if isinstance(value, Named):
        return asdict(value)
    return [value.id, value.arguments]


def _plain(value: object) -> str | int | float | date | Named | Message:
    """Reduce an argument to what can be stored, and sent to another process."""
    if isinstance(value, str | int | float | date | Named | Message):
        return value
    message = getattr(value, "message", None)
    if isinstance(value, Exception) and isinstance(message, Message):
        return message
    return str(value)
