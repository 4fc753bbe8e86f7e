"""The bundled model. make.sh is its recipe."""

from pathlib import Path

STARTER = Path(__file__).with_name("starter.model")
