"""Puts pages and verdicts into Solr: crawling, extraction, import and re-scoring."""
