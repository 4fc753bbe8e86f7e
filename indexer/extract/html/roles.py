"""What an element is for, going by its tag, ARIA role, classes and id."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache

# Names are cut to these lengths, because they become keys in the caches of roles.
LONGEST_CLASSES = 300
LONGEST_ID = 100


class Role(IntEnum):
    """Where an element's names disagree, the highest wins."""

    PLAIN = 0
    CONTENT = 1
    MAIN = 2
    EXTRA = 3
    """Stands beside the content: a sidebar, a caption, a list of tags."""
    MENU = 4
    """Leads elsewhere: navigation, search, share bars."""
    NOTICE = 5
    """Prose off the page's subject, or not the publisher's: footers, cookie banners, comments."""
    UNSEEN = 6
    """For screen readers, or the name of an icon."""
    UNINDEXED = 7
    """What search engines are asked to leave out."""


def _by_word(words_by_role: dict[Role, str]) -> dict[str, Role]:
    """Turn each role's list of words into a table of each word's role."""
    roles = {}
    for role, words in words_by_role.items():
        for word in words.split():
            roles[word] = role
    return roles


ROLE_BY_TAG = _by_word(
    {
        Role.CONTENT: "article",
        Role.MAIN: "main",
        Role.EXTRA: "aside figcaption noscript",
        Role.MENU: "nav search",
        Role.NOTICE: "dialog footer",
    }
)
_ROLE_BY_ARIA = _by_word(
    {
        Role.MAIN: "main",
        Role.EXTRA: "complementary tooltip",
        Role.MENU: "banner menu menubar navigation search toolbar",
        Role.NOTICE: "alertdialog contentinfo dialog",
    }
)
# Whole words of a name, or two neighbours written together. "Anzeige" is missing on purpose:
# to an office it is a notification, not an advertisement.
_ROLE_BY_WORD = _by_word(
    {
        Role.CONTENT: """
            articlebody articlecontent articletext entrybody entrycontent
            postbody postcontent posttext""",
        Role.EXTRA: """
            ad ads advert advertisement advertising werbung sponsored promo cta donate donation
            aside widgetarea embed recommended popular trending mostread similar morefrom viewmore
            author authors authorbox autor bio byline meta postmeta postmetadata postinfo
            readingtime tags tagcloud taglist categories disclosure disclaimer
            caption credit credits bildunterschrift copyright imagedescription imgdescription
            imagetext imgmetadata tooltip
            likes rating ratings feedback printlink printbutton readmore morelink
            login signup subscribe subscription""",
        Role.MENU: """
            navi navbar pager pagination paging prev previous next nextpost prevpost
            skip skiplink skiplinks toolbar topbar masthead siteheader searchform searchbox
            languageswitch languageswitcher sprachwahl
            share shares sharing social socials socialmedia""",
        Role.NOTICE: """
            comment comments commentlist commentform recentcomments kommentare respond disqus
            gdpr cmpbox modal popup colophon""",
        Role.UNSEEN: "sronly visuallyhidden screenreader aural materialicons materialsymbols",
        Role.UNINDEXED: "robotsnocontent",
    }
)
# Unmistakable even inside a longer word.
_STEMS = {
    Role.NOTICE: re.compile("cookie|consent|footer|fusszeile"),
    Role.MENU: re.compile(
        r"navigation|nav\b|menue?\b|breadcrumb|brotkru|rootline|shariff|sharedaddy|sharebar"
    ),
    Role.EXTRA: re.compile("sidebar|seitenleiste|marginal|related|newsletter"),
}
_ANY_STEM = re.compile("|".join(stem.pattern for stem in _STEMS.values()))
# "has-sidebar" tells a state, "tag-social" a subject, and "accordion-navigation" holds content.
_QUALIFIERS = frozenset(
    {"has", "no", "not", "with", "without", "tag", "category", "accordion", "akkordeon"}
)
# Looking up an enum's member is slow.
_PLAIN = Role.PLAIN
_MAIN = Role.MAIN
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# An id with more hyphens is a phrase, and no name.
_MAX_HYPHENS_IN_ID = 3
# A site uses the same few names on all its pages, and a crawl reads many sites side by side.
_CACHE_SIZE = 1 << 16


def role_of(tag: str, classes: str, attributes: Mapping[str, str]) -> Role:
    """Find the highest role that an element's tag, ARIA role, id or classes give it."""
    role = ROLE_BY_TAG.get(tag, _PLAIN)
    if "role" in attributes:
        role = _ROLE_BY_ARIA.get(attributes["role"], role)

    if role is not _MAIN:
        if classes and (class_role := _role_of_classes(classes)) > role:
            role = class_role
        if "id" in attributes and (id_role := _role_of_id(tag, attributes["id"])) > role:
            role = id_role

    return _PLAIN if role and tag in ("body", "html") else role


def is_suspect_by_markup(tag: str, aria_role: str) -> bool:
    """Tell whether an element is not content by its tag or ARIA role, whatever its names."""
    return role_of(tag, "", {"role": aria_role}) >= Role.EXTRA


def _role_of_id(tag: str, identifier: str) -> Role:
    # Such an id is made from a heading's words, as in "next-steps".
    if tag in ("h1", "h2", "h3", "h4", "h5", "h6") or identifier.count("-") > _MAX_HYPHENS_IN_ID:
        return _PLAIN
    if identifier == "__next":  # Next.js wraps the whole page in it.
        return _PLAIN
    return role_of_name(identifier[:LONGEST_ID])


@lru_cache(maxsize=_CACHE_SIZE)
def _role_of_classes(classes: str) -> Role:
    return max(map(role_of_name, classes.split()), default=_PLAIN)


@lru_cache(maxsize=_CACHE_SIZE)
def role_of_name(name: str) -> Role:
    """Find the highest role among the words of one class or id, such as "mainNav-left"."""
    words = name_words(name)
    if not _QUALIFIERS.isdisjoint(words):
        return _PLAIN

    role = _PLAIN
    previous = ""
    for word in words:
        word_role = _ROLE_BY_WORD.get(previous + word) if previous else None
        word_role = word_role or _role_of_word(word)
        if word_role > role:
            role = word_role
        previous = word
    return role


@lru_cache(maxsize=_CACHE_SIZE)
def _role_of_word(word: str) -> Role:
    role = _ROLE_BY_WORD.get(word, _PLAIN)
    if _ANY_STEM.search(word):  # One search rules out most words.
        for stem_role, stems in _STEMS.items():
            if stems.search(word):
                role = max(role, stem_role)
    return role


def name_words(name: str) -> list[str]:
    """List the words of a class or id, in lower case."""
    if name.islower():
        return _NAME_WORD.findall(name)
    return [word.lower() for word in _NAME_WORD.findall(name)]
