"""A coach's sentence is a template, so that it can be said to the mover, to their opponent or to anyone.

No verb in a template may depend on who its subject is: "{opponent} took", but not "{opponent} needs".
"""

YOU = "you"
_ORDERS = {"Throw": "thrown", "Take": "taken", "Draw": "drawn", "Declare": "declared"}


def worded(words: str, *, mover: str = YOU, opponent: str = "your opponent") -> str:
    """Returns the sentence. `mover` and `opponent` are names, or YOU for the one who reads it."""
    if mover == YOU:
        orders = {order: order for order in _ORDERS}
    else:
        orders = {order: f"{mover} should have {done}" for order, done in _ORDERS.items()}
    return words.format(
        **orders,
        you=mover,
        your="your" if mover == YOU else f"{mover}’s",
        opponent=opponent,
        them=YOU if opponent == YOU else "them",
    )


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
