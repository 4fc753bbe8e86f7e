"""Keeps a trainer's answers in the present round of review, with all it takes to undo them."""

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
class RoundState:
    """What a round still asks about."""

    ended: bool = False
    """Its trainer has ended it, so it asks about nothing."""
    reports_only: bool = False
    """It was begun for the open reports, and has no chosen pages."""


class ReviewSteps:
    """The steps of one trainer in one round. Only a trainer's latest round is kept."""

    def __init__(self, database: Database, index: str, user: str, round: int) -> None:
        self._database = database
        self._round = round
        self._key = f"review {index} {user}"
        self._state_key = f"state of review:{index} {user}"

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

    def state(self) -> RoundState:
        """Return the state of this round."""
        stored = self._database.recall(self._state_key)
        if not stored:
            return RoundState()

        stored_round, state = msgspec.json.decode(stored, type=tuple[int, RoundState])
        if stored_round != self._round:
            return RoundState()
        return state

    def save_state(self, state: RoundState) -> None:
        """Store the state of this round. Its steps stay."""
        encoded = msgspec.json.encode((self._round, state))
        self._database.remember(self._state_key, encoded.decode())
