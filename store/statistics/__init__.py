"""Counts of what visitors search for, month by month."""
