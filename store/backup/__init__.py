"""Backups of a workspace with its indexes: writing, checking and restoring them."""
