"""Trains the Deal Rummy opponent reader: python -m training.rummy (a few minutes on one core)."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np
from tqdm import trange

from games.bots.rummy.plans import INDEX, Hand, distance
from games.bots.rummy.reader import FARTHEST, WEIGHTS, Floats, Read, activations, by_card, features
from games.bots.rummy.simple import medium
from games.rules import deal, play, view_of
from games.rules.cards import PACK
from games.rules.engine import Phase
from games.rules.rummy import RUMMY
from training.rummy_sparring import beginner, careful

SEED = 1
GAMES = 5000
PLAYERS = (medium, medium, medium, careful, careful, beginner)
HIDDEN = (64, 32)
STEPS, BATCH, LEARNING_RATE = 25_000, 1024, 0.004
TURNS_KEPT = 40  # of each game, so that the rare long ones do not crowd out the rest


def examples(rng: Random) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Before each discard of one game: the features, the truth about the opponent, and each truth's weight."""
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
            wanted * (far == 1),
            np.full(52, far / FARTHEST),
        ]
        weight = [unseen, unseen * bool(later), *np.ones((3, len(PACK)))]
        yield features(view).astype(np.float16), np.float16(truth).T, np.float16(weight).T


def fit(rows: Floats, truth: Floats, weight: Floats) -> list[Floats]:
    """Adam on the weighted cross-entropy, with a rate that falls to nothing."""
    rng = np.random.default_rng(SEED)
    widths = (rows.shape[1], *HIDDEN, len(Read._fields))
    layers = [
        rng.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in zip(widths, widths[1:], strict=False)
    ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in trange(STEPS, desc="Fitting", disable=None):
        batch = rng.integers(len(rows), size=BATCH)
        *inputs, guess = activations(layers, rows[batch].astype(np.float32))
        error = (guess - truth[batch]) * weight[batch] / BATCH
        rate = LEARNING_RATE * min(step / 500, 1 - step / STEPS)
        for layer, fed, mean, square in reversed([*zip(layers, inputs, means, squares, strict=True)]):
            slope = np.vstack([fed.T @ error, error.sum(axis=0)])
            error = error @ layer[:-1].T * (fed > 0)
            mean += 0.1 * (slope - mean)
            square += 0.002 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return layers


def main() -> None:
    rng = Random(SEED)
    played = [example for _ in trange(GAMES, desc="Playing", disable=None) for example in examples(rng)]
    columns = [np.concatenate(column) for column in zip(*played, strict=True)]
    cut = len(columns[0]) * 19 // 20
    layers = fit(*(column[:cut] for column in columns))
    np.savez(WEIGHTS, *layers)
    rows, truth, weight = (column[cut:].astype(np.float32) for column in columns)
    errors = (activations(layers, rows)[-1] - truth, truth - np.average(truth, axis=0, weights=weight))
    left, total = ((error**2 * weight).sum(axis=0) for error in errors)
    for name, share in zip(Read._fields, 1 - left / total, strict=True):
        print(f"{name}: explains {share:.1%} of the variance in held-out games")


if __name__ == "__main__":
    main()
