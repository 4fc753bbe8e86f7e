"""The quick way to match many patterns finds what the patterns themselves find."""

import re

from hypothesis import given
from hypothesis import strategies as st

from pagesieve.store.labels.url_matching import matching
from pagesieve.store.urls import url_pattern

PATHS = ["", "a", "A/b", "ab.b", "a-b?a=b", "%C3%A4/a", "b/a/"]
PAGES = [f"{scheme}://a.b/{path}" for scheme in ("http", "https") for path in PATHS]
PIECES = ["a", "A", "b", "/", ".", "-", "?", "*", "ä", "$", "^", "http://a.b/"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
PREFIXES = st.builds(
    lambda path, end: f"re:^https?://{re.escape(f'a.b/{path}')}{end}",
    st.sampled_from(PATHS),
    st.sampled_from(["", "?", "*", "$", "|http:", r"\w", "."]),
)


@given(st.lists(TEXTS | PREFIXES, max_size=3))
def test_same_pages_match_as_with_each_pattern_alone(patterns):
    expected = {page for page in PAGES for text in patterns if url_pattern(text).search(page)}
    assert matching(patterns, PAGES) == expected
