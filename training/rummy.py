"""Trains the Deal Rummy opponent reader: OPENBLAS_NUM_THREADS=1 python -m training.rummy"""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from games.bots.rummy.plans import INDEX, Hand, distance
from games.bots.rummy.reader import FARTHEST, WEIGHTS, Floats, Read, by_card, features, predict, sigmoid
from games.bots.rummy.simple import medium
from games.rules import deal, play, view_of
from games.rules.cards import PACK
from games.rules.engine import Phase
from games.rules.rummy import RUMMY
from training.learner import Learner
from training.rummy_sparring import beginner, careful

SEED = 1
GAMES = 7000
PLAYERS = (medium, medium, medium, careful, careful, beginner)
HIDDEN = (64, 32)
STEPS, BATCH, LEARNING_RATE = 60_000, 1024, 0.004
TURNS_KEPT = 40  # of each game, so that the rare long ones do not crowd out the rest


def examples(rng: Random) -> Iterator[tuple[NDArray[np.float16], ...]]:
    """Before each discard of one game: the features, the truths about the opponent, and their weights."""
    state, players = deal(RUMMY, rng.randbytes(32)), rng.choices(PLAYERS, k=2)
    seen = []
    while (seat := state.to_move) is not None and len(state.turns) <= TURNS_KEPT:
        view = view_of(state, seat)
        if view.phase is Phase.DISCARD:
            seen.append((view, state.hands[1 - seat]))
        state = play(state, seat, players[seat](view, rng))
    for view, theirs in seen:
        unseen = by_card(view.unseen())
        per_copy = 1 / np.maximum(unseen, 1)
        hidden = by_card(Counter(theirs) - Counter(view.opponent_known))
        wanted, far = (
            by_card(Counter(Hand(theirs, view.joker_rank).wanted())),
            distance(theirs, view.joker_rank),
        )
        throws, later = np.zeros(len(PACK), np.float32), state.turns[len(view.turns) :]
        if later and later[0].threw:
            throws[INDEX[later[0].threw]] = 1
        truth = [
            hidden * per_copy,
            throws * per_copy,
            wanted,
            wanted if far == 1 else np.zeros_like(wanted),
            np.full(52, far / FARTHEST),
        ]
        weight = [unseen, unseen if later else np.zeros_like(unseen), *np.ones((3, len(PACK)))]
        yield features(view).astype(np.float16), np.array(truth, np.float16).T, np.array(weight, np.float16).T


def fit(rows: Floats, truth: Floats, weight: Floats) -> list[Floats]:
    rng = np.random.default_rng(SEED)
    learner = Learner([rows.shape[1], *HIDDEN, len(Read._fields)], sigmoid, rng)
    for step in trange(STEPS, desc="Fitting", disable=None):
        batch = rng.integers(len(rows), size=BATCH)
        inputs, targets, weights = (column[batch].astype(np.float32) for column in (rows, truth, weight))
        learner.step(inputs, targets, weights, LEARNING_RATE * (1 - step / STEPS))
    return learner.network.layers


def main() -> None:
    rng = Random(SEED)
    played = [example for _ in trange(GAMES, desc="Playing", disable=None) for example in examples(rng)]
    columns = [np.concatenate(column) for column in zip(*played, strict=True)]
    cut = len(columns[0]) * 19 // 20
    layers = fit(*(column[:cut] for column in columns))
    np.savez(WEIGHTS, *layers)
    rows, truth, weight = (column[cut:].astype(np.float32) for column in columns)
    errors = (predict(layers, rows) - truth, truth - np.average(truth, axis=0, weights=weight))
    left, total = ((error**2 * weight).sum(axis=0) for error in errors)
    for name, share in zip(Read._fields, 1 - left / total, strict=True):
        print(f"{name}: explains {share:.1%} of the variance in held-out games")


if __name__ == "__main__":
    main()
