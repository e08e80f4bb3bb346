"""What the players sent, and what the site told them. None of it comes from the database."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class SentMove(NamedTuple):
    seat: int
    text: str


class Debt(NamedTuple):
    debtor: str
    creditor: str
    cents: int


class SeenPayment(NamedTuple):
    payer: str
    receiver: str
    cents: int
    status: str


class SeenDispute(NamedTuple):
    status: str
    replies: int
    rulings: int


@dataclass
class Journal:
    series: list[int] = field(default_factory=list)
    moves: dict[tuple[int, int], SentMove] = field(default_factory=dict)  # by game and move number
    results: dict[int, Debt] = field(default_factory=dict)  # by game, unless voided since
    payments: dict[str, SeenPayment] = field(default_factory=dict)  # by note
    disputes: dict[str, SeenDispute] = field(default_factory=dict)  # by reason
    time_gifts: dict[str, int] = field(default_factory=dict)  # games, by request key
    away: dict[str, str] = field(default_factory=dict)  # by name: the day on which they are back
    screens: dict[int, dict[int, int]] = field(default_factory=dict)  # by player: open games' versions
    problems: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
