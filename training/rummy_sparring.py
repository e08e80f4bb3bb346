"""Opponents for training and measuring, which the site does not offer."""

from random import Random

from games.bots.arena import Match, summarise
from games.bots.rummy import BOTS
from games.bots.rummy.plans import Hand
from games.bots.rummy.simple import declaration, medium
from games.rules import Move, SeatView
from games.rules.cards import LADDER, Card
from games.rules.engine import Phase
from games.rules.moves import DRAW_STOCK, TAKE_PILE, Action

_BEGINNER_OVERLOOKS, _BEGINNER_SLIPS = 1 / 4, 1 / 3


def careful(view: SeatView, rng: Random) -> Move:
    """Medium, but among equal discards it throws the card that the fewest of its nearest plans use."""
    if view.phase is Phase.DRAW or declaration(view):
        return medium(view, rng)
    hand = Hand(view.hand, view.joker_rank)
    spare = hand.nearest_plans().spare
    return Move(Action.DISCARD, max(hand.distinct, key=lambda c: hand.holds(spare, c).sum() + rng.random()))


def beginner(view: SeatView, rng: Random) -> Move:
    """A model of a new player, who trusts the table's grouping, counts nothing and plans nothing.

    It takes a joker, or a card that joins a meld, but overlooks one in four. It throws the loose card
    with the fewest partners, but one time in three any loose card. With one loose card it plays as medium.
    """
    if view.phase is Phase.DRAW:
        now, then = (
            view.variant.read(hand, view.joker_rank) for hand in (view.hand, (*view.hand, view.pile[-1]))
        )
        useful = then.outs or len(then.loose) < len(now.loose) + 1 or view.pile[-1][0] == view.joker_rank
        return TAKE_PILE if useful and rng.random() > _BEGINNER_OVERLOOKS else DRAW_STOCK
    if move := declaration(view):
        return move
    reading = view.variant.read(view.hand, view.joker_rank)
    loose = [card for card in reading.loose if card[0] != view.joker_rank]
    if len(loose) < 2:
        return medium(view, rng)
    if rng.random() < _BEGINNER_SLIPS:
        return Move(Action.DISCARD, rng.choice(loose))
    return Move(Action.DISCARD, min(loose, key=lambda a: sum(_partners(a, b) for b in loose) + rng.random()))


def _partners(a: Card, b: Card) -> bool:
    if a[1] != b[1]:
        return a[0] == b[0]
    return a != b and any(a[0] in (run := LADDER[low : low + 3]) and b[0] in run for low in range(12))


if __name__ == "__main__":  # how often the beginner beats `easy`
    BOTS.players["beginner"] = beginner
    result = summarise(Match("rummy", "beginner", "easy", deals=500, seed=20261225).play())
    print(f"{result.win_rate:.1%} ± {result.win_rate_ci95:.1%}")
