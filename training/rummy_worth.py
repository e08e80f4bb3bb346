"""Train the network that sees both Deal Rummy hands: OPENBLAS_NUM_THREADS=1 python -m training.rummy_worth"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import trange

from games.bots.rummy.expert import expert
from games.bots.rummy.plans import INDEX, Flags, Ints
from games.bots.rummy.reader import Floats, by_card, sigmoid
from games.bots.rummy.simple import easy, medium
from games.bots.rummy.worth import WORTH_WEIGHTS, chances_of, describe
from games.rules import State, deal, play, view_of
from games.rules.rummy import RUMMY
from training.learner import Learner
from training.rummy_sparring import careful

SEED = 1
GAMES = 1500
PLAYERS = (expert, careful, careful, medium, medium, easy)
HIDDEN = [32, 16]
PASSES, STEPS_PER_PASS, BATCH, RATE = 8, 1000, 256, 4e-3
TRACE = 0.8  # TD(λ), a turn


class _Game(NamedTuple):
    """By turn."""

    features: Floats  # and by card
    declares: Flags  # and by card
    odds: Floats  # and by card: that it was the one to come; from the pile, only one could
    drawn: Ints
    result: float  # seat 0's share of a win


def train(seed: int, games: int, path: Path) -> None:
    rng = Random(seed)
    _fit([_described(_played(rng)) for _ in trange(games, desc="Playing", disable=None)], seed, path)


def _played(rng: Random) -> list[State]:
    states, players = [deal(RUMMY, rng.randbytes(32))], rng.choices(PLAYERS, k=2)
    while (seat := (state := states[-1]).to_move) is not None:
        states.append(play(state, seat, players[seat](view_of(state, seat), rng)))
    return states


def _described(states: list[State]) -> _Game:
    turns = []
    for number, (before, after) in enumerate(zip(states[::2], states[1::2], strict=False)):
        possible = before.pile[-1:] if after.turns[-1].took else before.stock
        odds = by_card(Counter(possible)) / len(possible)
        turns.append((*describe(before), odds, INDEX[after.hands[number % 2][-1]]))
    assert states[-1].outcome
    features, declares, odds, drawn = map(np.array, zip(*turns, strict=True))
    return _Game(features, declares, odds, drawn, {0: 1, 1: 0, None: 0.5}[states[-1].outcome.winner])


def _targets(layers: list[Floats], game: _Game) -> Floats:
    """Returns each mover's λ-return, less the luck of later draws: so few games teach as much as many."""
    chances = chances_of(layers, game.features, game.declares)
    expected = (chances * game.odds).sum(1)
    targets = np.empty(len(expected), np.float32)
    target = game.result if len(targets) % 2 else 1 - game.result
    for turn in reversed(range(len(targets))):
        targets[turn] = target
        target = 1 - expected[turn] - TRACE * (target - chances[turn, game.drawn[turn]])
    return targets


def _fit(played: list[_Game], seed: int, path: Path) -> None:
    rng = np.random.default_rng(seed)
    inputs = np.concatenate([game.features[np.arange(len(game.drawn)), game.drawn] for game in played])
    undecided = np.flatnonzero(
        [not row[card] for game in played for row, card in zip(game.declares, game.drawn, strict=True)]
    )
    learner = Learner([inputs.shape[1], *HIDDEN, 1], sigmoid, rng)
    for done in range(PASSES):
        targets = np.concatenate([_targets(learner.network.layers, game) for game in played])[:, None]
        errors = []
        for step in range(STEPS_PER_PASS):
            rows, rate = rng.choice(undecided, BATCH), RATE * (1 - (done + step / STEPS_PER_PASS) / PASSES)
            errors.append(learner.step(inputs[rows], targets[rows], np.ones((BATCH, 1), np.float32), rate))
        print(f"pass {done + 1}: error {np.mean(errors):.4f}", flush=True)
    np.savez(path, *learner.network.layers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument(
        "--out", type=Path, default=WORTH_WEIGHTS, help="default: the weights that the site uses"
    )
    options = parser.parse_args()
    train(options.seed, options.games, options.out)
