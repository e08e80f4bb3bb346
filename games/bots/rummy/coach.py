"""Hints and reviews: the expert's move, with a reason that is checked against the hand."""

from games.bots.advice import Advice
from games.bots.rummy.expert import Option, options
from games.bots.rummy.plans import Hand, distance
from games.bots.rummy.simple import declaration
from games.rules import Move, SeatView
from games.rules.cards import Card, Cards, label, without
from games.rules.moves import TAKE_PILE, Action

# A move is worth a remark when it gives up this much of the chance to win, and this share of it.
_NOTABLE_LOSS, _NOTABLE_SHARE = 0.03, 0.1
_NOTABLE_DANGER = 0.08
_TURN_ACTIONS = (Action.STOCK, Action.PILE, Action.DISCARD)


def hint(view: SeatView) -> Advice:
    if move := declaration(view):
        return _going_out(view, move)
    ranked = options(view)
    best = ranked[0].move
    return Advice(best, _why_discard(view, best.card, ranked) if best.card else _why_draw(view, best))


def review(view: SeatView, played: Move) -> Advice | None:
    if played.action not in _TURN_ACTIONS:
        return None
    if move := declaration(view):
        return None if move == played else _going_out(view, move)
    ranked = options(view)
    best, chosen = ranked[0], next((option for option in ranked if option.move == played), None)
    if chosen is None:
        return Advice(best.move, "Keep your jokers: one can stand in for a missing card.")
    if best.worth - chosen.worth < max(_NOTABLE_LOSS, _NOTABLE_SHARE * best.worth):
        return None
    return Advice(best.move, _why_not(view, best, chosen) if played.card else _why_draw(view, best.move))


def _going_out(view: SeatView, move: Move) -> Advice:
    if move.card:
        return Advice(move, f"Declare, throwing {label(move.card)}: the other 13 cards are complete.")
    return Advice(move, f"Take {label(view.pile[-1])}: with it you can declare.")


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"


def _helpers(view: SeatView, kept: Cards) -> int:
    """How many unseen cards, jokers aside, would bring these 13 closer."""
    unseen = view.unseen()
    return sum(unseen[card] for card in Hand(kept, view.joker_rank).wanted())


def _why_draw(view: SeatView, move: Move) -> str:
    top, now = label(view.pile[-1]), distance(view.hand, view.joker_rank)
    closer = distance((*view.hand, view.pile[-1]), view.joker_rank) < now
    if move != TAKE_PILE:
        if closer:
            return f"Draw from the stock: {top} helps a little, but a fresh card is likely to help more."
        return f"Draw from the stock: {top} brings you no closer to declaring."
    if view.pile[-1][0] == view.joker_rank:
        return f"Take {top}: it is a joker."
    if closer:
        return f"Take {top}: it brings you to {_cards(now - 1)} from declaring."
    return f"Take {top}: it brings you no closer yet, but gives you better ways to finish."


def _why_discard(view: SeatView, card: Card, ranked: list[Option]) -> str:
    best, boldest = ranked[0], max(ranked, key=lambda option: option.own_chance)
    if boldest.move.card and boldest.danger - best.danger >= _NOTABLE_DANGER:
        return (
            f"Throw {label(card)}: your opponent is less likely to want it than {label(boldest.move.card)}."
        )
    kept = without(view.hand, card)
    away = distance(kept, view.joker_rank)
    if away > distance(view.hand, view.joker_rank):
        return f"Throw {label(card)}: it is a step back, but what you keep is likelier to come good."
    stay = f"Throw {label(card)}: you stay {_cards(away)} from declaring"
    if helpers := _helpers(view, kept):
        return f"{stay}, and {_cards(helpers)} still out there would help, jokers aside."
    return f"{stay}."


def _why_not(view: SeatView, best: Option, chosen: Option) -> str:
    assert best.move.card
    assert chosen.move.card
    better, worse = label(best.move.card), label(chosen.move.card)
    hands = without(view.hand, best.move.card), without(view.hand, chosen.move.card)
    near, far = (distance(hand, view.joker_rank) for hand in hands)
    if near < far:
        return f"Throwing {better} leaves you {_cards(near)} from declaring; throwing {worse} leaves {far}."
    if chosen.danger - best.danger >= _NOTABLE_DANGER and chosen.own_chance > best.own_chance - _NOTABLE_LOSS:
        return f"Your opponent was more likely to want {worse} than {better}."
    more, fewer = (_helpers(view, hand) for hand in hands)
    if near == far and more > fewer:
        return f"Throwing {better} leaves {_cards(more)} unseen that would help; {worse} leaves {fewer}."
    if chosen.own_chance >= best.own_chance:
        return f"{better} was a safer card to throw than {worse}."
    return f"Keeping {worse} and throwing {better} leaves likelier ways to finish."
