"""Building and editing dictionaries."""

from functools import partial

from fastapi import Response, UploadFile

import pagesieve
from pagesieve.app.actions.models.edit_dictionary import DictionaryChange
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import csv_separator, download, unused_notice, uploaded_file
from pagesieve.app.web.forms import Flag, OptionalCount, Text, Texts, as_name
from pagesieve.app.web.search.names import language_name
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.stems import LANGUAGES
from pagesieve.store.names import checked_name

router = routes("trainer", "/training/dictionaries")

# What counts where a form's field is left empty.
DEFAULT_SIZE = 200
_DEFAULT_MIN_LENGTH = 3

_TERMS_SHOWN = 300


@router.get("")
def list_dictionaries(visit: CurrentVisit) -> Response:
    stemmed = [(code, language_name(visit, code)) for code in LANGUAGES]
    stemmed.sort(key=lambda option: option[1])
    return visit.page(
        "advanced/dictionaries.html",
        dictionaries=pagesieve.list_dictionaries(visit.workspace),
        stemmed=stemmed,
    )


@router.post("")
def build_dictionary(
    visit: CurrentVisit,
    name: Text,
    method: Text,
    stemmer: Text = "snowball",
    sets: Texts = (),
    language: Text = "",
    size: OptionalCount = None,
    min_length: OptionalCount = None,
    stop_words: Flag = False,
) -> Response:
    """Build a dictionary from labelled pages, and then show it."""
    name = _free_name(visit, name)
    arguments = {
        "name": name,
        "sets": sets,
        "method": method,
        "size": size or DEFAULT_SIZE,
        "stemmer": stemmer,
        "language": language,
        "stop_words": stop_words,
        "min_length": min_length or _DEFAULT_MIN_LENGTH,
    }
    return visit.run_as_job("build_dictionary", arguments, then=f"/training/dictionaries/{name}")


@router.post("/upload")
def upload_new_dictionary(
    visit: CurrentVisit,
    name: Text,
    file: UploadFile,
    language: Text = "",
) -> Response:
    name = _free_name(visit, name)
    return upload_dictionary(visit, name, file, language)


@router.get("/{name}")
def show_dictionary(
    visit: CurrentVisit,
    name: str,
    marks: str = "",
    find: str = "",
    flagged: bool = False,
) -> Response:
    """List a dictionary's terms.

    `marks` keeps those of one class, `find` those that contain a text, and `flagged` those that
    come from one site.
    """
    dictionary = pagesieve.get_dictionary(visit.workspace, name)
    terms = dictionary.classes().get(marks) or dictionary.merged()

    wanted_text = find.strip().lower()
    terms = [term for term in terms if wanted_text in term.spelling]
    if flagged:
        terms = [term for term in terms if term.one_site]

    return visit.page(
        "advanced/dictionary.html",
        dictionary=dictionary,
        terms=terms[:_TERMS_SHOWN],
        total=len(terms),
        marks=marks,
        find=find,
        flagged=flagged,
    )


@router.get("/{name}/download")
def download_dictionary(visit: CurrentVisit, name: str) -> Response:
    separator = csv_separator(visit.language)
    write = partial(pagesieve.export_dictionary, visit.workspace, name, separator=separator)
    return download(f"{name}.csv", write)


@router.post("/{name}/upload")
def upload_dictionary(
    visit: CurrentVisit,
    name: str,
    file: UploadFile,
    language: Text = "",
) -> Response:
    with uploaded_file(file.file, file.filename) as path:
        change = pagesieve.import_dictionary(visit.workspace, name, path, language=language)
    return _show_change(visit, change)


@router.post("/{name}/add")
def add_terms(visit: CurrentVisit, name: str, words: Text, marks: Text = "") -> Response:
    change = pagesieve.add_terms(visit.workspace, name, words, marks=marks)
    return _show_change(visit, change)


@router.post("/{name}/remove")
def remove_terms(
    visit: CurrentVisit,
    name: str,
    words: Texts = (),
    block: Flag = False,
    back: Text = "",
) -> Response:
    """Remove terms, and go `back` to the list as it was filtered."""
    change = pagesieve.remove_terms(visit.workspace, name, words, block=block)
    return _show_change(visit, change, back)


@router.post("/{name}/delete")
def remove_dictionary(visit: CurrentVisit, name: str) -> Response:
    pagesieve.remove_dictionary(visit.workspace, name)
    notice = visit._("The dictionary %(name)s is deleted.", name=name)
    return visit.redirect("/training/dictionaries", notice)


def _free_name(visit: Visit, typed: str) -> str:
    """Turn what was typed into a name that no dictionary has yet."""
    name = checked_name("dictionary", as_name(typed))
    if name in visit.workspace.dictionaries.names():
        raise PagesieveError(
            visit._("The dictionary %(name)s exists. Choose another name.", name=name)
        )
    return name


def _show_change(visit: Visit, change: DictionaryChange, back: str = "") -> Response:
    """Go to the dictionary, or to the page `back`, and say how many terms have changed."""
    notice = visit._(
        "Terms added: %(added)s. Removed: %(removed)s. On the blacklist: %(blocked)s.",
        added=len(change.added),
        removed=len(change.removed),
        blocked=len(change.blocked),
    )
    if change.unused:
        notice += " " + unused_notice(change.unused, visit.language)
    path = back or f"/training/dictionaries/{change.dictionary.name}"
    return visit.redirect(path, notice)
