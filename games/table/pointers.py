"""What a player's first table of each game says about the position in front of them."""

from typing import NamedTuple

from games.rules import SeatView
from games.rules.cards import Card, label


class Pointer(NamedTuple):
    topic: str
    text: str
    names_a_discard: bool = False  # the template adds how, for a mouse or a finger


def pointer_for(view: SeatView, spare: Card | None) -> Pointer:
    variant = view.variant
    goal = Pointer("The goal", variant.goal or variant.blurb)
    arrange = Pointer("Arrange", "Drag your cards into any order, or sort them with the buttons below.")
    if not view.your_turn:
        return arrange if (len(view.turns) - 1 + view.seat) // 2 % 2 else goal
    if spare and variant.must_declare:
        return Pointer("Declare", f"Your hand is complete. Press Declare, or throw the spare {label(spare)}.")
    if spare:
        return Pointer("Go out", f"Your hand is complete. To win, throw the spare {label(spare)}:", True)
    if view.drawn:
        return Pointer("Discard", "Pick the card that you need least, and", True)
    top = view.pile[-1]
    if top[0] == view.joker_rank:
        return Pointer("Draw", f"The pile’s {label(top)} is a joker: it stands in for any card.")
    # The computer answers too quickly for anything to be read on its turn.
    lessons = {1: arrange, 2: goal}
    draw = Pointer("Draw", f"Take the stock’s hidden card, or the pile’s {label(top)} if it fits your hand.")
    return lessons.get(len(view.turns) // 2, draw)
