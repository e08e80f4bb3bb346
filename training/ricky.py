"""Train the Gin Ricky expert from nothing: OPENBLAS_NUM_THREADS=1 python -m training.ricky"""

import argparse
from collections import deque
from pathlib import Path
from statistics import fmean

import numpy as np

from games.bots.ricky.hands import ALONE
from games.bots.ricky.judge import describe
from games.bots.ricky.memory import Memory
from games.bots.ricky.network import WEIGHTS, save
from games.bots.ricky.reader import OUTPUTS, believe, clues, squash
from training.learner import Learner
from training.ricky_games import Lessons, Round

SEED = 1
ROUNDS = 200
GAMES_PER_ROUND = 1024
ROUNDS_PER_REPORT = 10
RATE = 1.5e-3  # falls steadily to nothing
READER_HIDDEN, JUDGE_HIDDEN = [192, 128], [192, 64]
ROUNDS_REPLAYED, REPEATS = 12, 3


def train(seed: int, rounds: int, path: Path) -> None:
    rng = np.random.default_rng(seed)
    reader, judge = _untrained(rng)
    recent: deque[Lessons] = deque(maxlen=ROUNDS_REPLAYED)
    figures = []
    print("round  net against easy  against medium  reader error  judge error")
    for done in range(rounds):
        rate = RATE * (1 - done / rounds)
        played = Round(reader.network, judge.network, rng, GAMES_PER_ROUND)
        readings = played.reader_lessons()
        reader_error = _study(reader, readings, rng.permutation(len(readings.inputs)), 96, rate)
        recent.append(played.judge_lessons())
        replay = _sample(recent, rng)
        picks = rng.permutation(len(replay.inputs))
        figures.append([*played.results(), reader_error, _study(judge, replay, picks, 512, rate)])
        if len(figures) == ROUNDS_PER_REPORT or done + 1 == rounds:
            means = np.mean(figures, axis=0)
            print("{:5} {:+17.2f} {:+15.2f} {:13.5f} {:12.5f}".format(done + 1, *means), flush=True)
            figures.clear()
            save(path, reader=reader.network, judge=judge.network)


def _untrained(rng: np.random.Generator) -> tuple[Learner, Learner]:
    """Any position shows how many inputs each network has."""
    hand, memory = ALONE[None, :7].sum(1), Memory.start(np.array([7]))
    reader = Learner([clues(hand, memory).shape[-1], *READER_HIDDEN, OUTPUTS], squash, rng)
    features = describe(hand + ALONE[7], believe(reader.network, hand, memory))[-1]
    return reader, Learner([features.shape[-1], *JUDGE_HIDDEN, 2], np.positive, rng)


def _sample(recent: deque[Lessons], rng: np.random.Generator) -> Lessons:
    """Enough of each recent round that a lesson is studied about REPEATS times before it is dropped."""
    parts = []
    for lessons in recent:
        rows = rng.integers(len(lessons.inputs), size=REPEATS * len(lessons.inputs) // len(recent))
        parts.append([part[rows] for part in lessons])
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def _study(learner: Learner, lessons: Lessons, picks: np.ndarray, batch: int, rate: float) -> float:
    errors = []
    for rows in np.array_split(picks, len(picks) // batch):
        inputs, targets, weights = (part[rows].reshape(-1, part.shape[-1]) for part in lessons)
        errors.append(learner.step(inputs, targets, weights, rate))
    return fmean(errors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES_PER_ROUND} games each")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the weights that the site uses")
    options = parser.parse_args()
    train(options.seed, options.rounds, options.out)
