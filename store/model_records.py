"""Reads the records of older models: without flattering figures, and with today's names."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import UNSET
from msgspec.structs import replace

from pagesieve.plugin.model_record import ModelRecord, RecordedQuality
from pagesieve.plugin.starter import OLD_STARTER_ID

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

# The notes by which 0.1.0 and 0.2.0 marked such figures.
_BASE_HAS_LEARNED = "The base has learned from"
_FLATTERED = "which flatters"


def record_of(model: Model) -> ModelRecord:
    """Return how a model was made. Before format 3, training also measured on learned pages."""
    validation = model.made.validation
    if not validation or validation.measured is not UNSET:
        return model.made

    notes = tuple(note for note in validation.notes if _FLATTERED not in note)
    # The base's figures also ignored merged and nested topics, which left no trace in the record.
    checked = replace(
        validation, measured=validation.pages, old=None, side_by_side=None, notes=notes
    )
    if _is_flattered(model, validation.notes):
        checked = replace(
            checked,
            new=RecordedQuality(relevance=None, topics=None, by_topic={}, by_site={}),
            curve=(),
            measured=0,
            notes=("Its training gave no fair figures. Test it on other pages.", *notes),
        )
    return replace(model.made, validation=checked)


def with_old_starter_named(model: Model, name: str) -> Model:
    """Copy a model, with this name wherever its record says "starter" for the starter of 0.2.0."""
    made = model.made
    # Today's starter uses meaning, and so does a copy of it.
    if made.threshold_of == "starter" and not model.uses_meaning:
        made = replace(made, threshold_of=name)

    # The released versions recorded no id, and had no other starter.
    if made.base == "starter" and made.base_id in (UNSET, OLD_STARTER_ID):
        made = replace(made, base=name, base_id=OLD_STARTER_ID)
        if made.validation:
            notes = tuple(
                note.replace("improve on starter,", f"improve on {name},")
                for note in made.validation.notes
            )
            made = replace(made, validation=replace(made.validation, notes=notes))
    return dataclasses.replace(model, made=made)


def _is_flattered(model: Model, notes: Sequence[str]) -> bool:
    """Tell whether the model's own figures came from pages that something in it had seen."""
    base_has_learned = False
    for note in notes:
        if note.startswith(_BASE_HAS_LEARNED):
            base_has_learned = True
        elif _FLATTERED in note:
            return True

    if model.made.clean:
        return True
    if model.made.dictionary and model.made.dictionary_method is UNSET:
        return True  # 0.1.0 did not know the pages of a dictionary.
    if not base_has_learned:
        return False

    # The figures hold if the run's own parts replaced every part that knew their pages.
    own_pages = set(model.parts[-1].learned.tolist())
    if len(own_pages) != model.made.pages:
        return True
    for part in model.parts[:-1]:
        pages = set(part.learned.tolist())
        if pages != own_pages and pages & own_pages:
            return True
    return False
