"""Keeps a trainer's answers in the present round of review, with all it takes to undo them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

from pagesieve.store.database import Database
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.reports import MemberReport

Answer = Literal["yes", "no", "skip", "remove"]


@dataclass(frozen=True, slots=True)
class Step:
    """One answer of a trainer, on one page."""

    url: str
    title: str
    topic: str | None
    """The topic in question, or None for relevance."""
    answer: Answer
    before: Label
    """The page's own label before the answer."""
    after: Label
    """The page's own label after the answer."""
    complaints: tuple[MemberReport, ...]
    """The members' reports that the trainer saw."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The mark on a round that its trainer has ended."""

    round: int
    set_aside: tuple[MemberReport, ...]
    """The reports that were open then. They stay open, but the round no longer asks about them."""


class ReviewSteps:
    """The steps of one trainer in one round. Only a trainer's latest round is kept."""

    def __init__(self, database: Database, index: str, user: str, round: int) -> None:
        self._database = database
        self._round = round
        self._key = f"review {index} {user}"
        self._ending_key = f"end of review {index} {user}"

    def all(self) -> list[Step]:
        """List the steps of this round, oldest first."""
        stored = self._database.recall(self._key)
        if not stored:
            return []

        stored_round, steps = msgspec.json.decode(stored, type=tuple[int, list[Step]])
        if stored_round != self._round:
            return []
        return steps

    def save(self, steps: list[Step]) -> None:
        """Store these steps, in place of all earlier ones."""
        encoded = msgspec.json.encode((self._round, steps))
        self._database.remember(self._key, encoded.decode())

    def ending(self) -> Ending | None:
        """Return the mark on this round, if it has been ended."""
        stored = self._database.recall(self._ending_key)
        if not stored:
            return None

        ending = msgspec.json.decode(stored, type=Ending)
        return ending if ending.round == self._round else None

    def end(self, set_aside: Iterable[MemberReport]) -> None:
        """Mark this round as ended. Its steps stay."""
        encoded = msgspec.json.encode(Ending(self._round, tuple(set_aside)))
        self._database.remember(self._ending_key, encoded.decode())

    def resume(self) -> None:
        """Take the mark off again."""
        self._database.forget(self._ending_key)
