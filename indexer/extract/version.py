"""The version of the readers, which the crawl table keeps for each URL."""

EXTRACTOR_VERSION = 3
"""Raise it when the readers find more or other things in the same bytes.

The next crawl then reads every page again, even one that would answer 304.

0: before versions were kept.
1: descriptions and keywords.
2: more formats, scans, forms, feeds and dates; the marks for search engines.
3: pages in a wrapper that is named like a menu; no hidden fields of XFA forms.
"""
