"""The bundled models. make.py is their recipe."""

from pathlib import Path

STARTER = Path(__file__).with_name("starter.model")
STARTER_WORDS = Path(__file__).with_name("starter-words.model")
"""The starter without what it knows of meaning, so it needs no encoder."""
BUNDLED = {"starter": STARTER, "starter-words": STARTER_WORDS}
