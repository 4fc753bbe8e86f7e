"""A form that was not carried out, and is shown again with its entries."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from starlette.datastructures import FormData

from pagesieve.app.web.invalid_entries import InvalidEntry

_FIELD_NAME = re.compile(r' name="(\w+)"')


@dataclass(frozen=True, slots=True)
class Refusal:
    """A form that could not be carried out, with what was typed into it."""

    action: str
    """The path that the form was sent to."""
    typed: FormData
    message: str
    status: int
    invalid: tuple[InvalidEntry, ...] = ()
    is_unsent: bool = False
    """Whether it had only expired, so that nothing is known to be wrong with it."""

    def typed_into(self, action: str, about: str | None) -> FormData | None:
        """Return the entries, if they belong to the form with this action.

        `about` is the URL that the form asks about. What was typed about another is not for it.
        """
        if self.action != unquote(action):
            return None
        if about is not None and about != self.typed.get("url"):
            return None
        return self.typed

    def has_entry_in(self, html: str) -> bool:
        """Tell whether a piece of the form has a field that was filled in, or is invalid."""
        names = {name for name, value in self.typed.multi_items() if value}
        names.update(entry.name for entry in self.invalid)
        return not names.isdisjoint(_FIELD_NAME.findall(html))
