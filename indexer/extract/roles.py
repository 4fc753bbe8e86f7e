"""What an element is for, going by its tag, ARIA role, class and id."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache


class Role(IntEnum):
    """Where an element's names disagree, the highest wins."""

    PLAIN = 0
    CONTENT = 1
    MAIN = 2
    EXTRA = 3
    """Stands beside the content, unless there is little else."""
    FURNITURE = 4
    """The same on every page of the site, or not the publisher's words."""
    UNSEEN = 5


TAG_ROLES = {
    "main": Role.MAIN,
    "article": Role.CONTENT,
    **dict.fromkeys(("aside", "figcaption", "noscript", "button", "label"), Role.EXTRA),
    **dict.fromkeys(("nav", "footer", "dialog", "search", "noframes"), Role.FURNITURE),
}
_ARIA_ROLES = {
    "main": Role.MAIN,
    "complementary": Role.EXTRA,
    **dict.fromkeys(
        ("navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"), Role.FURNITURE
    ),
}
_FURNITURE = re.compile(
    r"cookie|consent|breadcrumb|brotkr|footer|navigation|navbar|\bnavi?\b|nav\b|menue?\b|comments?\b|kommentare|\bshar(e|ing)|social|pagination|newsletter|\bskip|\bmodal|popup|\brespond\b"
)
_EXTRA = re.compile(
    r"sidebar|related|\bmeta\b|\btags\b|author|byline|caption|\bads?\b|advert|promo|copyright|credit|recommend"
)
_UNSEEN = re.compile(r"\bsr only|visually ?hidden|screen ?reader")
_CONTENT = re.compile(r"(entry|article|post) ?(content|body|text)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def role_of(tag: str, attributes: Mapping[str, str]) -> Role:
    get = attributes.get
    return _role(tag, get("class", "")[:300], get("id", "")[:100], get("role", "")[:20])


@lru_cache(maxsize=16384)
def _role(tag: str, classes: str, identifier: str, aria: str) -> Role:
    if tag in ("body", "html"):
        return Role.PLAIN
    role = _ARIA_ROLES.get(aria) or TAG_ROLES.get(tag, Role.PLAIN)
    if role is Role.MAIN:
        return role
    return max(role, _name_role(identifier), *map(_name_role, classes.split()))


@lru_cache(maxsize=16384)
def _name_role(name: str) -> Role:
    words = " ".join(_NAME_WORD.findall(name)).lower()
    if words.startswith(("tag ", "category ", "has ", "no ", "with ")):
        return Role.PLAIN
    for pattern, role in (
        (_UNSEEN, Role.UNSEEN),
        (_FURNITURE, Role.FURNITURE),
        (_EXTRA, Role.EXTRA),
        (_CONTENT, Role.CONTENT),
    ):
        if pattern.search(words):
            return role
    return Role.PLAIN
