"""Reads plain text."""

from w3lib.encoding import html_to_unicode

from pagesieve.indexer.extract.document import Document
from pagesieve.plugin.page import Page


def read_text(body: bytes, url: str, content_type: str = "") -> Document:
    return Document(Page(url, text=html_to_unicode(content_type, body, url=url)[1], type="text"))
