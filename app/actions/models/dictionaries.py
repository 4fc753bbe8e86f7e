"""Actions on dictionaries."""

from collections.abc import Sequence
from dataclasses import replace

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.stop_words import STOP_WORDS
from pagesieve.store.cache.array_files import Arrays
from pagesieve.store.dictionaries import Dictionary
from pagesieve.store.names import checked_name, unknown
from pagesieve.store.workspace import Workspace
from pagesieve.training.dictionary.build import choose_terms
from pagesieve.training.dictionary.methods import METHODS
from pagesieve.training.dictionary.term_counts import TermCounts, WordRules


@recorded
def build_dictionary(
    workspace: Workspace,
    name: str,
    *,
    sets: Sequence[str] = (),
    method: str = "chi2",
    size: int = 200,
    stemmer: str = "snowball",
    language: str = "",
    stop_words: bool = True,
    min_length: int = 3,
) -> Dictionary:
    """Pick the `size` best terms for each class from the term vectors of the labelled pages."""
    checked_name("dictionary", name)
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if size < 1:
        raise PagesieveError(
            "A size of {size} is too small. Give 1 or more terms for each class.", size=size
        )

    rules = WordRules(stemmer.lower(), language.lower(), stop_words, min_length)
    counts = _term_counts(workspace, listed(sets), rules)
    dictionary = choose_terms(name, counts, method, size, workspace.blacklist.words())
    workspace.dictionaries.save(dictionary, counts.page_keys())
    return dictionary


def get_dictionary(
    workspace: Workspace, name: str, *, marks: str | None = None, merged: bool = False
) -> Dictionary:
    """Return a dictionary, or only its class `marks`. If `merged`, each stem is listed once."""
    dictionary = workspace.dictionaries.load(name)
    if marks is not None:
        wanted_class = class_of(workspace, dictionary, marks)
        terms = dictionary.classes().get(wanted_class, [])
        dictionary = replace(dictionary, terms=tuple(terms))
    if merged:
        dictionary = replace(dictionary, terms=dictionary.merged())
    return dictionary


def list_dictionaries(workspace: Workspace) -> list[Dictionary]:
    """List the dictionaries by name."""
    return [workspace.dictionaries.load(name) for name in workspace.dictionaries.names()]


def remove_dictionary(workspace: Workspace, name: str) -> None:
    """Delete a dictionary. Models trained with it keep working, as they hold its terms."""
    workspace.dictionaries.remove(name)


def class_of(workspace: Workspace, dictionary: Dictionary, typed: str) -> str:
    """Work out which class someone means, or "" for none.

    That is relevant, irrelevant, one of the dictionary's classes, or a topic by any of its names.
    """
    known = {"relevant", "irrelevant", *dictionary.classes()}
    name = typed.strip().lower()
    if not name or name in known:
        return name
    try:
        return workspace.topics().find(typed)
    except PagesieveError:
        raise unknown("class", typed, known - {""}) from None


def _term_counts(workspace: Workspace, sets: Sequence[str], rules: WordRules) -> TermCounts:
    """Count the terms of the labelled pages, unless the cache has the counts."""
    from pagesieve.store.cache.terms import cached_terms

    def count() -> Arrays:
        # Imported late, so that counts from the cache do not wait for it.
        from pagesieve.training.data.examples import labelled_examples
        from pagesieve.training.dictionary.count_terms import count_terms

        examples = labelled_examples(workspace, sets)
        return count_terms(examples, rules).packed()

    # Sorted, as the cache goes by how the recipe prints, and a set prints in any order.
    stop_words = [sorted(words) for words in STOP_WORDS.values()]
    packed = cached_terms(workspace, sets, recipe=(rules, stop_words), count=count)
    return TermCounts.unpack(packed)
