"""What both players have seen of a game. Training follows many games at once, so each is a row."""

from dataclasses import dataclass

import numpy as np

from games.bots.ricky.hands import INDEX, Floats, Ints
from games.rules import SeatView

FULL_STOCK = 37
NO_CARD = 52  # a spare column, for a card that the view no longer shows


@dataclass(slots=True)
class Memory:
    # By game, seat and card: the turn, counted from 1, on which it last happened, or 0.
    thrown: Floats
    passed: Floats
    taken: Floats  # and still held
    # By game and card.
    pile: Floats
    revealed: Floats  # not in the pile when the stock ran out, so in one of the hands, and not thrown since
    # By game.
    top: Ints
    buried: Ints  # the first card of the pile, if it was left there
    stock: Ints
    turns: int = 0

    @classmethod
    def start(cls, upcards: Ints) -> "Memory":
        games = len(upcards)
        thrown, passed, taken = np.zeros((3, games, 2, 53), np.float32)
        pile, revealed = np.zeros((2, games, 53), np.float32)
        pile[np.arange(games), upcards] = 1
        stock = np.full(games, FULL_STOCK)
        return cls(thrown, passed, taken, pile, revealed, upcards, np.full(games, NO_CARD), stock)

    @classmethod
    def of(cls, view: SeatView) -> "Memory":
        """The game as it stood when this turn began."""
        upcard = view.turns[0].took if view.turns else None
        if not upcard and not view.reshuffles:
            upcard = view.pile[0]
        memory = cls.start(np.array([INDEX[upcard] if upcard else NO_CARD]))
        for took, threw in view.turns:
            if threw:
                memory.record(np.array([bool(took)]), np.array([INDEX[threw]]))
        return memory

    def record(self, took: np.ndarray, threw: Ints) -> None:
        """One turn of every game: whether the pile's card was taken, and the card thrown."""
        games, seat = np.arange(len(threw)), self.turns % 2
        if not self.turns:
            self.buried = np.where(took, NO_CARD, self.top)
        self.turns += 1
        self.passed[games, seat, self.top] = np.where(took, 0, self.turns)
        self.taken[games, seat, self.top] = np.where(took, self.turns, 0)
        self.pile[games, self.top] = ~took
        self.thrown[games, seat, threw] = self.turns
        self.taken[games, seat, threw] = self.revealed[games, threw] = 0
        self.pile[games, threw] = 1
        self.top = threw
        self.stock = np.where(took, self.stock, self.stock - 1)
        if not self.stock.all():
            self._reshuffle(games[self.stock == 0])

    def _reshuffle(self, games: Ints) -> None:
        # From here on a view does not name the buried card, so training must forget it too.
        self.pile[games, self.buried[games]] = 0
        self.buried[games] = NO_CARD
        self.revealed[games] = 1 - self.pile[games]
        self.passed[games] = self.pile[games] = 0
        self.pile[games, self.top[games]] = 1
        self.stock[games] = FULL_STOCK

    def only(self, games: np.ndarray) -> "Memory":
        rows = (
            self.thrown,
            self.passed,
            self.taken,
            self.pile,
            self.revealed,
            self.top,
            self.buried,
            self.stock,
        )
        thrown, passed, taken, pile, revealed, top, buried, stock = (each[games] for each in rows)
        return Memory(thrown, passed, taken, pile, revealed, top, buried, stock, self.turns)
