"""Says what to do about a form's missing or bad entry, in the words that its page has for it.

The label is read from the page as it was written, so no form has to declare it a second time.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from pagesieve.app.web.translation import local_number

if TYPE_CHECKING:
    from lxml.html import HtmlElement

    from pagesieve.app.web.visit import Visit

_CONTROLS = "//form[@action=$action]//*[@name=$name][not(@type='hidden')]"
# Where a control's label is. Boxes that share a name go by the legend above them.
_LABELS = (
    "//label[@for=$id]",
    "ancestor::fieldset[1]/legend",
    "ancestor::*[@aria-label][1]/@aria-label",
    "ancestor::label",
)


@dataclass(frozen=True, slots=True)
class InvalidEntry:
    """An entry that FastAPI could not read."""

    name: str
    problem: str
    """Pydantic's name for it, such as "missing" or "int_parsing"."""
    limit: float | None
    """The bound that a number has passed."""

    @classmethod
    def from_error(cls, error: Mapping[str, Any]) -> Self:
        # A location is such as ("body", "topics", 2), and its last text is the field's name.
        names = [part for part in error["loc"] if isinstance(part, str)]
        context = error.get("ctx", {})
        limits = [context[bound] for bound in ("ge", "gt", "le", "lt") if bound in context]
        return cls(names[-1], error["type"], limits[0] if limits else None)


def advice_on_entries(visit: "Visit", html: str) -> str:
    """Say what to do about each invalid entry of the refused form that this page shows."""
    import lxml.html

    assert visit.refusal
    page = lxml.html.document_fromstring(html)
    action = visit.url(visit.refusal.action)

    sentences = []
    for entry in visit.refusal.invalid:
        controls = page.xpath(_CONTROLS, action=action, name=entry.name)
        label = _label_of(controls[0]) if controls else ""
        if label:
            sentences.append(_advice(visit, entry, controls[0], label))
    return " ".join(dict.fromkeys(sentences))


def _label_of(control: "HtmlElement") -> str:
    for place in _LABELS:
        label = control.xpath(f"normalize-space({place})", id=control.get("id", ""))
        if label:
            return str(label)
    return ""


def _advice(visit: "Visit", entry: InvalidEntry, control: "HtmlElement", label: str) -> str:
    kind = control.get("type", control.tag)
    if kind == "checkbox":
        return visit._("Tick at least one box under “%(label)s”.", label=label)
    if kind in ("radio", "select"):
        return visit._("Choose one of the options under “%(label)s”.", label=label)
    if kind == "file":
        return visit._("Choose a file under “%(label)s”.", label=label)

    if entry.problem == "missing":
        return visit._("Fill in “%(label)s”.", label=label)
    if entry.limit is not None:
        return _advice_on_range(visit, entry, control, label)
    if entry.problem.startswith("int_"):
        return visit._("Enter a whole number under “%(label)s”.", label=label)
    if entry.problem.startswith("float_"):
        return visit._("Enter a number under “%(label)s”.", label=label)
    return visit._("Check what you entered under “%(label)s”.", label=label)


def _advice_on_range(
    visit: "Visit", entry: InvalidEntry, control: "HtmlElement", label: str
) -> str:
    """Name the bound that a number has passed. The field's own comes first, as it is stricter."""
    is_too_small = entry.problem.startswith("greater")
    bound = control.get("min" if is_too_small else "max", str(entry.limit))
    limit = local_number(f"{float(bound):,.10g}", visit.language)

    if is_too_small:
        return visit._("Enter at least %(limit)s under “%(label)s”.", limit=limit, label=label)
    return visit._("Enter at most %(limit)s under “%(label)s”.", limit=limit, label=label)
