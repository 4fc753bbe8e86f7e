"""The record of how a model was made, as its file keeps it.

Earlier versions recorded less. What a file leaves out is UNSET, which is false in a condition,
and is left out again when the record is written or shown.
"""

from typing import Any, Self

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

RecordedScore = dict[str, Any]
"""Precision, recall and F1, with the counts that they come from."""


class RecordedQuality(msgspec.Struct, frozen=True, kw_only=True):
    """The scores of one model. A score is None where nothing measured it."""

    relevance: RecordedScore | None
    """How well it finds the relevant pages."""
    topics: RecordedScore | None
    """The micro average of `by_topic`."""
    by_topic: dict[str, RecordedScore]
    """The score of each topic, by its id."""
    by_site: dict[str, RecordedScore]
    """The score on each site."""
    irrelevant: RecordedScore | UnsetType | None = UNSET
    """How well it finds the irrelevant pages."""
    macro: RecordedScore | UnsetType | None = UNSET
    """The macro average of `by_topic`."""


class RecordedCut(msgspec.Struct, frozen=True, kw_only=True):
    """What another threshold of relevance would have given."""

    threshold: float
    """The least probability of a relevant page."""
    precision: float
    """The share of the found pages that are labelled relevant."""
    recall: float
    """The share of the pages labelled relevant that are found."""
    f1: float
    """The harmonic mean of precision and recall."""
    found: int
    """How many pages reach the threshold."""


class RecordedSideBySide(msgspec.Struct, frozen=True, kw_only=True):
    """The model and its base on the same pages, which neither has learned from."""

    pages: int
    """How many such pages there were."""
    new: RecordedQuality
    """The model's scores."""
    old: RecordedQuality
    """The base's scores."""


class RecordedValidation(msgspec.Struct, frozen=True, kw_only=True):
    """What training measured. It mirrors training's `Validation`, which is out of reach here."""

    held_out: str
    """What was held out to measure on: "sites" or "pages"."""
    pages: int
    """How many pages the model learned from."""
    new: RecordedQuality
    """The model's scores."""
    old: RecordedQuality | None
    """The base's scores on the same pages. None if it has learned from any of them."""
    base_weights: dict[str, float]
    """The base's share in each output that both know; "" is relevance."""
    outliers: int
    """How many pages were left out because their label is very likely wrong."""
    notes: tuple[str, ...]
    """What a reader must know before trusting the figures."""
    curve: tuple[RecordedCut, ...] | UnsetType = UNSET
    """What other thresholds of relevance would give."""
    measured: int | UnsetType = UNSET
    """How many pages `new` and `curve` come from. UNSET before format 3."""
    side_by_side: RecordedSideBySide | UnsetType | None = UNSET
    """The model beside its base. None without a base, or without pages that are new to both."""
    base_learned: int | UnsetType = UNSET
    """How many of the measured pages the base has learned from."""
    corrected: tuple[str, ...] | UnsetType = UNSET
    """The outputs in which the labels corrected the base. UNSET before format 4."""

    @classmethod
    def of(cls, validation: object) -> Self:
        """Copy training's `Validation`."""
        return msgspec.json.decode(msgspec.json.encode(validation), type=cls)


class ModelRecord(msgspec.Struct, frozen=True, kw_only=True):
    """How a model was made. It changes no verdict, and is no part of the model's id.

    The fields' names are keys in model files and in JSON output, and are shown in this order.
    """

    algorithm: str | UnsetType = UNSET
    """The name of the learner."""
    representation: str | UnsetType | None = UNSET
    """How terms were weighted. Here and in the next three, None left the choice to the learner."""
    weights: tuple[float, ...] | UnsetType | None = UNSET
    """The emphasis of title, headings, emphasised text and body."""
    kernel: str | UnsetType | None = UNSET
    """The kernel of kernel-svm."""
    neighbours: int | UnsetType | None = UNSET
    """The k of knn."""
    single_label: bool | UnsetType = UNSET
    """Whether it was trained to give a page one topic at most."""
    max_pages: int | UnsetType | None = UNSET
    """The most pages that it was allowed to learn from."""
    words_only: bool | UnsetType = UNSET
    """Whether it was trained to judge without the encoder. UNSET before format 4."""
    description: str | UnsetType = UNSET
    """The sentence that it was made from, in place of labels."""
    pages: int | UnsetType = UNSET
    """How many pages it learned from."""
    index: str | UnsetType = UNSET
    """The index of the workspace that trained it."""
    sets: tuple[str, ...] | UnsetType = UNSET
    """The sets that it learned from. Empty for all labelled pages."""
    dictionary: str | UnsetType | None = UNSET
    """The name of its dictionary. None for every word."""
    base: str | UnsetType = UNSET
    """The name of the model that it builds on, or "none"."""
    precision: float | UnsetType | None = UNSET
    """The precision that its threshold was set to reach."""
    recall: float | UnsetType | None = UNSET
    """The recall that its threshold was set to reach."""
    clean: bool | UnsetType = UNSET
    """Whether pages with a very likely wrong label were left out."""
    dictionary_method: str | UnsetType | None = UNSET
    """How its dictionary was built. UNSET in the models of 0.1.0."""
    blocked: tuple[str, ...] | UnsetType = UNSET
    """The words that were on the blacklist."""
    same_as_base: bool | UnsetType = UNSET
    """Whether the labels did not improve on the base, so that it judges exactly like it."""
    version: str | UnsetType = UNSET
    """The version of pagesieve that trained it."""
    validation: RecordedValidation | UnsetType | None = UNSET
    """How well it did on pages that were held out."""
    base_id: int | UnsetType | None = UNSET
    """The id that the base had then. None without a base, and UNSET in older models."""
    threshold_of: str | UnsetType = UNSET
    """The name of the model that this one copies with another threshold."""
    unknown_keys: dict[str, Any] = {}
    """What else the file records, perhaps by a later version. It is passed on unread."""

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        """Read a file's record. A value of the wrong type raises msgspec.ValidationError."""
        known_keys = set(cls.__struct_fields__) - {"unknown_keys"}
        known = {key: value for key, value in content.items() if key in known_keys}
        unknown = {key: value for key, value in content.items() if key not in known_keys}
        # Not strict, as Python callers could store 1 for true, or 1e6 for a whole number.
        record = msgspec.convert(known, cls, strict=False)
        return replace(record, unknown_keys=unknown)

    def as_dict(self) -> dict[str, Any]:
        """Give the record as plain JSON values, as files hold it and users see it."""
        content: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        del content["unknown_keys"]
        return content | self.unknown_keys
