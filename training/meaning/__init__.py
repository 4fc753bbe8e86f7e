"""Learns from vectors: a second opinion to the words, corrections, and first models."""
