"""Turns the bytes of a document into a page. Pure functions: no network, no Scrapy."""
