"""Small dense networks, run in NumPy. training/ricky.py makes their weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from games.bots.ricky.hands import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True, slots=True)
class Network:
    layers: list[Floats]  # the last row of each is its bias

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, then what each layer makes of them."""
        signals = [inputs]
        for layer in self.layers:
            signal = signals[-1] @ layer[:-1]
            signal += layer[-1]
            signals.append(signal if layer is self.layers[-1] else np.maximum(signal, 0, out=signal))
        return signals


def save(path: Path, **networks: Network) -> None:
    layers = {
        f"{name}{depth}": layer.astype(np.float16)
        for name, network in networks.items()
        for depth, layer in enumerate(network.layers)
    }
    np.savez_compressed(path, allow_pickle=False, **layers)


@cache
def load(name: str, path: Path = WEIGHTS) -> Network:
    with np.load(path) as stored:
        return Network([stored[key].astype(np.float32) for key in sorted(stored) if key.startswith(name)])
