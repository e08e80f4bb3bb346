"""Gradient descent for the computer players' networks."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from games.bots.ricky.hands import Floats
from games.bots.ricky.network import Network


class Learner:
    """Adam on a new network. With `link` the identity the loss is squared error; with a sigmoid, log loss."""

    def __init__(self, sizes: list[int], link: Callable[[Floats], Floats], rng: np.random.Generator) -> None:
        layers = [
            rng.normal(0, ins**-0.5, (ins + 1, outs)).astype(np.float32) for ins, outs in pairwise(sizes)
        ]
        layers[-1] *= 0.1
        self.network = Network(layers)
        self.link = link
        self.means = [np.zeros_like(layer) for layer in layers]
        self.squares = [np.zeros_like(layer) for layer in layers]
        self.steps = 0

    def step(self, inputs: Floats, targets: Floats, weights: Floats, rate: float) -> float:
        """Learn from one batch, and return its mean squared error."""
        *signals, outputs = self.network.activations(inputs)
        misses = self.link(outputs) - targets
        blame = weights * misses / len(inputs)
        self.steps += 1
        rate *= min(self.steps / 200, 1) * (1 - 0.995**self.steps) ** 0.5
        for depth, layer in reversed(list(enumerate(self.network.layers))):
            # The small pull to zero also keeps an idle weight's averages clear of slow subnormal numbers.
            slope = np.vstack([signals[depth].T @ blame, blame.sum(0)]) + 1e-6 * layer + 1e-12
            if depth:
                blame = (blame @ layer[:-1].T) * (signals[depth] > 0)
            mean, square = self.means[depth], self.squares[depth]
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope * slope - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-6)
        return float((weights * misses**2).sum() / weights.sum())
