"""The shuffle. Stored games replay through it, so it changes only with a new record format."""

import hashlib
import hmac

from games.rules.cards import Cards

SECRET_BYTES = 32


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def shuffled(cards: Cards, secret: bytes, number: int) -> Cards:
    """Shuffle `number` (0 is the deal) of the game with this secret, top card first."""
    order = sorted(range(len(cards)), key=lambda i: hmac.digest(secret, f"{number}:{i}".encode(), "sha256"))
    return tuple(cards[i] for i in order)
