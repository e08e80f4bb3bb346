"""Train the network that sees both Gin Ricky hands: OPENBLAS_NUM_THREADS=1 python -m training.ricky_worth"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.bots.ricky.hands import ALONE, Floats, Ints, deadwood
from games.bots.ricky.judge import POINTS_PER_UNIT
from games.bots.ricky.network import Network, load, save
from games.bots.ricky.worth import WORTH_WEIGHTS, Position, describe
from training.learner import Learner
from training.ricky_games import Round, Table

SEED = 1
ROUNDS, GAMES_PER_ROUND = 40, 1024
HIDDEN = [96, 48]
PASSES, BATCH, RATE = 8, 512, 2e-3
TRACE = 0.7  # TD(λ), a turn


class _Turn(NamedTuple):
    """The open games after one turn. Values are the thrower's, in the network's units."""

    games: Ints
    features: np.ndarray
    feeds: np.ndarray  # the mover can go out, which needs no network
    if_fed: Floats


class _Games(NamedTuple):
    turns: list[_Turn]
    results: Floats  # seat 0's


def train(seed: int, rounds: int, path: Path) -> None:
    _fit([_described(*_played(seed, number)) for number in range(rounds)], seed, path)


def _played(seed: int, number: int) -> tuple[list[Table], Floats]:
    rng = np.random.default_rng([seed, number])
    played = Round(load("reader"), load("judge"), rng, GAMES_PER_ROUND, for_reader=False)
    return played.tables, played.net_points


def _described(tables: list[Table], net_points: Floats) -> _Games:
    turns = []
    for number, table in enumerate(tables):
        if len(table.games):
            hands = table.hands.astype(np.float32)
            thrower, mover = hands[:, 1 - number % 2], hands[:, number % 2]
            clock = np.full(len(hands), number, np.float32)
            stock = table.stock.astype(np.float32)
            features, feeds = describe(Position(thrower, mover, ALONE[table.top], stock, clock))
            if_fed = -deadwood(thrower) / POINTS_PER_UNIT
            turns.append(_Turn(table.games, features.astype(np.float16), feeds, if_fed))
    return _Games(turns, net_points[:, 0] / POINTS_PER_UNIT)


def _targets(network: Network, games: _Games, trace: float) -> Floats:
    """Returns λ-returns, worked back from each result, for the positions that need the network."""
    future, targets = games.results.copy(), []
    for number, turn in reversed(list(enumerate(games.turns))):
        sign = 1 if number % 2 else -1
        target = sign * future[turn.games]
        targets.append(target[~turn.feeds])
        blended = trace * target + (1 - trace) * network(turn.features.astype(np.float32))[:, 0]
        future[turn.games] = sign * np.where(turn.feeds, turn.if_fed, blended)
    return np.concatenate(targets[::-1])[:, None]


def _fit(played: list[_Games], seed: int, path: Path) -> None:
    rng = np.random.default_rng(seed)
    inputs = np.concatenate([turn.features[~turn.feeds] for games in played for turn in games.turns])
    learner = Learner([inputs.shape[1], *HIDDEN, 1], np.positive, rng)
    batches = max(len(inputs) // BATCH, 1)
    for done in range(PASSES):
        # An untrained network has nothing to add to the results.
        targets = np.concatenate([_targets(learner.network, games, TRACE if done else 1) for games in played])
        errors = []
        for batch, rows in enumerate(np.array_split(rng.permutation(len(inputs)), batches)):
            rate = RATE * (1 - (done + batch / batches) / PASSES)
            weights = np.ones((len(rows), 1), np.float32)
            errors.append(learner.step(inputs[rows].astype(np.float32), targets[rows], weights, rate))
        print(f"pass {done + 1}: error {np.mean(errors):.4f}", flush=True)
    save(path, worth=learner.network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES_PER_ROUND} games each")
    parser.add_argument(
        "--out", type=Path, default=WORTH_WEIGHTS, help="default: the weights that the site uses"
    )
    options = parser.parse_args()
    train(options.seed, options.rounds, options.out)
