"""Many Gin Ricky games played in step, and the lessons that the expert's two networks draw from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from games.bots.ricky.hands import (
    ALL_MELDS,
    ALONE,
    APART,
    MELD_SIZES,
    MELD_VALUES,
    THREES,
    Floats,
    Ints,
    deadwood,
    nearness,
)
from games.bots.ricky.judge import POINTS_PER_UNIT, weigh
from games.bots.ricky.memory import FULL_STOCK, Memory
from games.bots.ricky.network import Network
from games.bots.ricky.reader import MOST_POINTS, OfCard, OfHand, believe, clues, whereabouts
from games.bots.ricky.yardsticks import easy, medium
from games.rules.engine import MAX_TURNS

EASY, MEDIUM, EXPERT = range(3)
OPPONENT_SHARES = (0.36, 0.42, 0.22)
CARELESS_SHARE = 0.08  # of opponents, so that the reader is not too sure of people
CARELESS_SLIPS, EXPERT_SLIPS = 0.15, 0.015  # the chance of a random move
JITTER = 0.35  # points of noise on the expert's values, so that it tries near-equal moves
TRACE = 0.75  # TD(λ), applied at the draw and again at the discard
CHUNK = 64  # games weighed at once: more would not fit in the processor's cache

_MELDS_OF_CARD = np.array([np.resize(np.nonzero(melds)[0], 11) for melds in ALL_MELDS.T])


class Lessons(NamedTuple):
    inputs: Floats
    targets: Floats
    weights: Floats


class Thought(NamedTuple):
    """One turn of the expert in several games, with the values it saw."""

    games: Ints
    seat: int
    took: np.ndarray
    went_out: np.ndarray
    best_draw: Floats
    chosen_draw: Floats
    best_throw: Floats
    chosen_throw: Floats
    after_stock: Floats  # the best throw had the stock been drawn
    before: Floats  # the judge's input for the hand before the draw
    after: Floats  # and after the throw


class Table(NamedTuple):
    """The games that are still open after one turn, with every card face up."""

    games: Ints
    hands: np.ndarray  # by game, seat and card
    stock: np.ndarray  # by game and card
    top: Ints


@dataclass
class Round:
    reader: Network
    judge: Network
    rng: np.random.Generator
    size: int
    for_reader: bool = True  # its lessons take long to draw up

    def __post_init__(self) -> None:
        rng, size = self.rng, self.size
        packs = rng.permuted(np.tile(np.arange(52), (size, 1)), axis=1)
        self.hands = ALONE[packs[:, :14]].reshape(size, 2, 7, 52).sum(2)
        self.stocks = packs[:, 15:]  # top card last
        self.memory = Memory.start(packs[:, 14])
        self.open = np.arange(size)  # the games that self.memory still follows
        self.opponents = rng.choice(3, size, p=OPPONENT_SHARES)
        self.players = np.full((size, 2), EXPERT)
        self.players[self.open, self.open % 2] = self.opponents
        self.slips = np.where(self.players == EXPERT, EXPERT_SLIPS, 0)
        careless = self.open[rng.random(size) < CARELESS_SHARE]
        self.slips[careless, careless % 2] = CARELESS_SLIPS
        self.net_points = np.zeros((size, 2), np.float32)
        self.thoughts: list[Thought] = []
        self.readings: list[Lessons] = []
        self.tables = [self._table()]  # after the deal, and after each turn
        while len(self.open) and self.memory.turns < MAX_TURNS:
            self._play_turn()
            self.tables.append(self._table())

    def results(self) -> list[float]:
        """The expert's net points a game against easy and against medium."""
        net = self.net_points[np.arange(self.size), 1 - np.arange(self.size) % 2]
        return [float(net[self.opponents == level].mean()) for level in (EASY, MEDIUM)]

    def reader_lessons(self) -> Lessons:
        return Lessons(*map(np.concatenate, zip(*self.readings, strict=True)))

    def judge_lessons(self) -> Lessons:
        """λ-returns, worked back from each result. An exploring move is not held against earlier ones."""
        future = self.net_points.copy()
        inputs, targets, outputs = [], [], []
        for turn in reversed(self.thoughts):
            throw = future[turn.games, turn.seat]
            draw = np.where(turn.went_out, throw, turn.best_throw + TRACE * (throw - turn.chosen_throw))
            future[turn.games, turn.seat] = turn.best_draw + TRACE * (draw - turn.chosen_draw)
            inputs += [turn.after[~turn.went_out], turn.before]
            targets += [throw[~turn.went_out], np.where(turn.took, turn.after_stock, draw)]
            outputs += [0] * len(inputs[-2]) + [1] * len(inputs[-1])
        scaled = np.concatenate(targets)[:, None] / POINTS_PER_UNIT
        return Lessons(np.concatenate(inputs), scaled, np.eye(2, dtype=np.float32)[outputs])

    def _table(self) -> Table:
        hands = self.hands[self.open] > 0
        return Table(self.open, hands, ~hands.any(1) & (self.memory.pile[:, :52] == 0), self.memory.top)

    def _play_turn(self) -> None:
        games, memory, seat = self.open, self.memory, self.memory.turns % 2
        hands, tops = self.hands[games, seat], ALONE[memory.top]
        draws = ALONE[self.stocks[games, memory.stock - 1]]
        took, threw = np.zeros(len(games), bool), np.zeros(len(games), np.intp)
        for level, yardstick in ((EASY, easy), (MEDIUM, medium)):
            if len(rows := np.nonzero(self.players[games, seat] == level)[0]):
                took[rows] = yardstick.takes(hands[rows], tops[rows]) ^ self._slips(games[rows], seat)
                eights = hands[rows] + np.where(took[rows, None], tops[rows], draws[rows])
                at_random = (eights * self.rng.random(eights.shape)).argmax(1)
                threw[rows] = np.where(self._slips(games[rows], seat), at_random, yardstick.throws(eights))
        experts = np.nonzero(self.players[games, seat] == EXPERT)[0]
        for start in range(0, len(experts), CHUNK):
            rows = experts[start : start + CHUNK]
            took[rows], threw[rows] = self._think(games[rows], memory.only(rows), draws[rows])

        self.hands[games, seat] = hands + np.where(took[:, None], tops, draws) - ALONE[threw]
        memory.record(took, threw)
        for game, top in zip(
            *(each[~took & (memory.stock == FULL_STOCK)] for each in (games, threw)), strict=True
        ):
            self.stocks[game] = self.rng.permutation(np.nonzero(self.hands[game].sum(0) + ALONE[top] == 0)[0])
        out = nearness(self.hands[games, seat])[0] == 7
        points = _points(self.hands[games[out], 1 - seat])
        self.net_points[games[out], seat], self.net_points[games[out], 1 - seat] = points, -points
        self.open, self.memory = games[~out], memory.only(~out)

    def _think(self, games: Ints, memory: Memory, draws: Floats) -> tuple[np.ndarray, Ints]:
        seat, rows = memory.turns % 2, np.arange(len(games))
        hands = self.hands[games, seat]
        if self.for_reader:
            theirs, levels = self.hands[games, 1 - seat], self.players[games, 1 - seat]
            self.readings.append(_reading(hands, theirs, levels, memory))
        belief = believe(self.reader, hands, memory)
        pile, stock = (weigh(self.judge, hands + card, belief) for card in (ALONE[memory.top], draws))
        is_top = pile.cards == memory.top[:, None]
        keeping_top = np.where(is_top, -np.inf, pile.value)
        of_stock, of_pile = pile.before_stock[is_top], keeping_top.max(1)
        took = (of_pile + self.rng.normal(0, JITTER, len(games)) > of_stock) ^ self._slips(games, seat)
        took |= pile.wins.any(1)

        values = np.where(took[:, None], keeping_top, stock.value)
        wins = np.where(took[:, None], pile.wins, stock.wins)
        noise = np.where(self._slips(games, seat), 100, JITTER)[:, None] * self.rng.normal(size=values.shape)
        throw = np.where(wins, np.inf, values + noise).argmax(1)
        self.thoughts.append(
            Thought(
                games=games,
                seat=seat,
                took=took,
                went_out=wins.any(1),
                best_draw=np.where(pile.wins.any(1), of_pile, np.maximum(of_stock, of_pile)),
                chosen_draw=np.where(took, of_pile, of_stock),
                best_throw=values.max(1),
                chosen_throw=values[rows, throw],
                after_stock=np.where(stock.wins.any(1), belief.points, stock.value.max(1)),
                before=pile.features[is_top],
                after=np.where(took[:, None], pile.features[rows, throw], stock.features[rows, throw]),
            )
        )
        return took, np.where(took, pile.cards[rows, throw], stock.cards[rows, throw])

    def _slips(self, games: Ints, seat: int) -> np.ndarray:
        return self.rng.random(len(games)) < self.slips[games, seat]


def _points(hands: Floats) -> Floats:
    return np.where(nearness(hands)[0] < 7, deadwood(hands), 0)


def _reading(hands: Floats, theirs: Floats, levels: Ints, memory: Memory) -> Lessons:
    """The reader's clues beside the truth about the opponent's hand."""
    games = len(hands)
    counts = theirs @ ALL_MELDS.T
    threes, fours = counts[:, : len(THREES), None], counts[:, None, len(THREES) :]
    overlaps = (threes + fours) * APART
    shared = overlaps.max((1, 2))
    nearest = overlaps == shared[:, None, None]
    helps = np.sign(np.hstack([nearest.any(2), nearest.any(1)]) @ ALL_MELDS) * (1 - theirs)
    wins = helps * (shared >= 6)[:, None]
    saved = ((counts == MELD_SIZES) * MELD_VALUES).max(1)
    completed = ((counts == MELD_SIZES - 1) * MELD_VALUES)[:, _MELDS_OF_CARD].max(2)
    melds = np.clip((completed - saved[:, None]) / 40, 0, 1)
    unseen = whereabouts(hands, memory)[1]
    of_hand = {
        OfHand.POINTS: deadwood(theirs) / MOST_POINTS,
        OfHand.ONE_AWAY: shared >= 6,
        OfHand.TWO_AWAY: shared == 5,
        OfHand.DRAWS_OUT: (wins * unseen).sum(1) / memory.stock,
        OfHand.HAS_MELD: saved > 0,
        OfHand.SHEDS_POINTS: levels == EASY,
        OfHand.CHASES_WINS: levels == MEDIUM,
    }

    def by_suit(cards: list[Floats], whole: Floats) -> Floats:
        planes = np.stack(cards, 1).reshape(games, len(OfCard), 4, 13).transpose(0, 2, 1, 3)
        return np.concatenate(
            [planes.reshape(games, 4, -1), whole[:, None].repeat(4, 1)], 2, dtype=np.float32
        )

    truth = by_suit([theirs, wins, helps, melds], np.column_stack([of_hand[what] for what in OfHand]))
    # What a card would do for them matters most when it is ours to throw.
    offered = (1 - theirs) * (0.5 + 1.5 * hands)
    emphasis = np.tile(np.array([8, 1, 1, 3, 0.5, 0.5, 0.5], np.float32), (games, 1))
    weights = by_suit([unseen, 2 * offered, offered / 2, offered], emphasis)
    return Lessons(clues(hands, memory).reshape(games, 4, -1), truth, weights)
