"""Takes a model apart into the header and the arrays of its file, and puts it together again."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from pagesieve.plugin.correction import Correction
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.model_part import NO_KEYS, ModelPart, PartHeader
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import count_pages
from pagesieve.plugin.text.encoder import DIMENSIONS, Vectors
from pagesieve.plugin.text.encoder_files import ENCODER, EncoderName

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

_Model = TypeVar("_Model", bound="Model")


class Header(msgspec.Struct, omit_defaults=True):
    """All of a model but its arrays. Its JSON goes into the id, so fields keep name and order."""

    outputs: tuple[str, ...]
    languages: tuple[str, ...]
    parts: tuple[PartHeader, ...]
    made: dict[str, Any]
    single_label: bool = False
    blocked: BlockedWords | None = None
    corrections: tuple[PartHeader, ...] = ()
    encoder: EncoderName | None = None
    by_passages: bool = False


def header_of(model: Model, made: dict[str, Any]) -> Header:
    return Header(
        outputs=model.outputs,
        languages=model.languages,
        parts=tuple(part.header() for part in model.parts),
        made=made,
        single_label=model.single_label,
        blocked=model.blocked,
        corrections=tuple(correction.words.header() for correction in model.corrections),
        encoder=ENCODER if model.uses_meaning else None,
        by_passages=model.by_passages,
    )


def learned_arrays(model: Model) -> Arrays:
    """Collect the arrays that go into the id. Their order must never change."""
    arrays = {"mix": model.mix, "thresholds": model.thresholds}
    for number, part in enumerate(model.parts):
        for name, array in part.arrays().items():
            arrays[f"{number}/{name}"] = array
    for number, correction in enumerate(model.corrections):
        for name, array in correction.arrays().items():
            arrays[f"correction-{number}/{name}"] = array
    return arrays


def all_arrays(model: Model) -> Arrays:
    """Add the keys of further pages. They change no verdict, so they are no part of the id."""
    arrays = dict(learned_arrays(model))
    for number, part in enumerate(model.parts):
        arrays[f"{number}/texts"] = part.texts
    for number, correction in enumerate(model.corrections):
        arrays[f"correction-{number}/texts"] = correction.words.texts
    arrays["also_learned"] = model.also_learned
    return arrays


def restore(model_class: type[_Model], header: Header, arrays: Arrays) -> _Model:
    """Build a model from the contents of its file."""
    parts = []
    for number, part_header in enumerate(header.parts):
        parts.append(ModelPart.restore(part_header, _named_under(f"{number}/", arrays)))

    corrections = []
    for number, part_header in enumerate(header.corrections):
        own_arrays = _named_under(f"correction-{number}/", arrays)
        corrections.append(Correction.restore(part_header, own_arrays))

    return model_class(
        outputs=header.outputs,
        languages=header.languages,
        parts=tuple(parts),
        mix=arrays["mix"],
        thresholds=arrays["thresholds"],
        made=ModelRecord.from_dict(header.made),
        single_label=header.single_label,
        blocked=header.blocked,
        also_learned=arrays.get("also_learned", NO_KEYS),
        corrections=tuple(corrections),
        by_passages=header.by_passages,
    )


def check_encoder(header: Header, path: Path) -> None:
    """Refuse a model that was trained with another encoder."""
    if header.encoder and header.encoder != ENCODER:
        raise PagesieveError(
            "The model {path} needs the encoder {name} at revision {revision},"
            " which this pagesieve does not have. Upgrade pagesieve.",
            path=path,
            name=header.encoder.name,
            revision=header.encoder.revision,
        )


def check_works(model: Model, arrays: Arrays) -> None:
    """Judge one page, so that a damaged file fails on loading and not amid a crawl."""
    page = Page(text="Does it hold together?", language="")
    counts = count_pages([page.prepared()])
    model = model.with_vectors(_any_vectors)  # Loading a model must not need the encoder.
    model.verdicts([page.url], counts, words=1)
    model.has_consulted([page.url])

    for numbers in (model.log_odds(counts), *arrays.values()):
        if np.isnan(numbers).any():
            raise ValueError("Not all weights are numbers.")


def _named_under(prefix: str, arrays: Arrays) -> Arrays:
    """Select the arrays whose names have a prefix, and take it off."""
    names = [name for name in arrays if name.startswith(prefix)]
    return {name.removeprefix(prefix): arrays[name] for name in names}


def _any_vectors(texts: Sequence[str]) -> Vectors:
    return np.ones((len(texts), DIMENSIONS), np.int8)
