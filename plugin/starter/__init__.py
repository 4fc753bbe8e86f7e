"""The bundled models. make.py is their recipe."""

from pathlib import Path

STARTER = Path(__file__).with_name("starter.model")
STARTER_WORDS = Path(__file__).with_name("starter-words.model")
"""The starter without what it knows of meaning, so it needs no encoder."""
BUNDLED = {"starter": STARTER, "starter-words": STARTER_WORDS}

OLD_STARTER = Path(__file__).with_name("starter-0.2.model")
"""The starter of 0.1.0 and 0.2.0, for the workspaces that they made. It never changes."""
OLD_STARTER_ID = 1663121280974819
