"""Talks to Solr. Nothing outside this folder knows field names or query syntax."""
