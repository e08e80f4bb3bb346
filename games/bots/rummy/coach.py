"""Hints and reviews: the expert's move, with a reason that is checked against the hand."""

from games.bots.advice import Advice, Grade
from games.bots.mistakes import Kind
from games.bots.rummy.expert import Option, options, throwing_joker
from games.bots.rummy.plans import Hand, distance
from games.bots.rummy.simple import declaration
from games.bots.wording import count, worded
from games.rules import Move, SeatView
from games.rules.cards import Card, Cards, label, without
from games.rules.engine import Phase
from games.rules.moves import TAKE_PILE, Action

# The share of a gap between two of the expert's options that proves true in games.
_TRUE_SHARE = 0.7
_WORTH_A_REMARK = 0.02  # of the chance to win
_NOTABLE_DANGER, _NOTABLE_CHANCE = 0.08, 0.03
_TURN_ACTIONS = (Action.STOCK, Action.PILE, Action.DISCARD)


def hint(view: SeatView) -> Advice:
    if move := declaration(view):
        return Advice(move, worded(_going_out(view, move)))
    ranked = options(view)
    return Advice(ranked[0].move, worded(_why(view, ranked)))


def review(view: SeatView, played: Move) -> Advice | None:
    return grade(view, played).advice if played.action in _TURN_ACTIONS else None


def grade(view: SeatView, played: Move) -> Grade:
    if out := declaration(view):
        complete_already = view.phase is Phase.DRAW and view.variant.is_complete(view.hand, view.joker_rank)
        if played.action is out.action or complete_already:
            return Grade(0.0, out, lambda: _going_out(view, out))
        # A win was certain, so this gap is not between two estimates and is taken whole.
        cost = max(1 - _option(view, options(view), played).worth, _WORTH_A_REMARK)
        return Grade(cost, out, lambda: _going_out(view, out), Kind.MISSED_OUT)
    ranked = options(view)
    best, chosen = ranked[0], _option(view, ranked, played)
    cost = max(_TRUE_SHARE * (best.worth - chosen.worth), 0.0)
    if cost < _WORTH_A_REMARK:
        return Grade(cost, best.move, lambda: _why(view, ranked))
    kind, words = _why_not(view, best, chosen)
    gain = f"On average that wins about {round(100 * cost)} more deals in 100."
    return Grade(cost, best.move, lambda: f"{words} {gain}", kind)


def _option(view: SeatView, ranked: list[Option], move: Move) -> Option:
    return next((option for option in ranked if option.move == move), None) or throwing_joker(view, move)


def _going_out(view: SeatView, move: Move) -> str:
    if move.card:
        return f"{{Declare}}, throwing {label(move.card)}: the other 13 cards are complete."
    return f"{{Take}} {label(view.pile[-1])}: with it {{you}} can declare."


def _cards(number: int) -> str:
    return count(number, "card")


def _helpers(view: SeatView, kept: Cards) -> int:
    """Returns how many unseen cards would bring these 13 closer, with the jokers if one would."""
    assert view.joker_rank
    unseen = view.unseen()
    jokers = [card for card in unseen.elements() if card[0] == view.joker_rank]
    if jokers and distance((*kept, jokers[0]), view.joker_rank) == distance(kept, view.joker_rank):
        jokers = []
    return len(jokers) + sum(unseen[card] for card in Hand(kept, view.joker_rank).wanted())


def _why(view: SeatView, ranked: list[Option]) -> str:
    best = ranked[0].move
    return _why_discard(view, best.card, ranked) if best.card else _why_draw(view, best)


def _why_draw(view: SeatView, move: Move) -> str:
    top, now = label(view.pile[-1]), distance(view.hand, view.joker_rank)
    closer = distance((*view.hand, view.pile[-1]), view.joker_rank) < now
    if move != TAKE_PILE:
        if closer:
            return f"{{Draw}} from the stock: {top} helps a little, but a fresh card is likely to help more."
        return f"{{Draw}} from the stock: {top} brings {{you}} no closer to declaring."
    if view.pile[-1][0] == view.joker_rank:
        return f"{{Take}} {top}: it is a joker."
    if closer:
        return f"{{Take}} {top}: it brings {{you}} to {_cards(now - 1)} from declaring."
    return f"{{Take}} {top}: it brings {{you}} no closer yet, but opens better ways to finish."


def _why_discard(view: SeatView, card: Card, ranked: list[Option]) -> str:
    throw = f"{{Throw}} {label(card)}"
    best, boldest = ranked[0], max(ranked, key=lambda option: option.own_chance)
    if boldest.move.card and boldest.danger - best.danger >= _NOTABLE_DANGER:
        return f"{throw}: it is less likely to help {{opponent}} than {label(boldest.move.card)}."
    kept = without(view.hand, card)
    away = distance(kept, view.joker_rank)
    if away > distance(view.hand, view.joker_rank):
        return f"{throw}: it is a step back, but the rest is likelier to come good."
    stay = f"{throw}: it keeps {{you}} {_cards(away)} from declaring"
    if helpers := _helpers(view, kept):
        return f"{stay}, and {count(helpers, 'unseen card')} would help, counting jokers."
    return f"{stay}."


def _why_not(view: SeatView, best: Option, chosen: Option) -> tuple[Kind, str]:
    if not best.move.card or not chosen.move.card:
        return Kind.PASSED_PILE if best.move == TAKE_PILE else Kind.TOOK_PILE, _why_draw(view, best.move)
    kind, why = _why_rather(view, best, chosen)
    return kind, f"{{Throw}} {label(best.move.card)} rather than {label(chosen.move.card)}: {why}."


def _why_rather(view: SeatView, best: Option, chosen: Option) -> tuple[Kind, str]:
    assert best.move.card
    assert chosen.move.card
    worse = label(chosen.move.card)
    if chosen.move.card[0] == view.joker_rank:
        return Kind.THREW_JOKER, f"{worse} is a joker, and can stand in for a missing card"
    hands = without(view.hand, best.move.card), without(view.hand, chosen.move.card)
    near, far = (distance(hand, view.joker_rank) for hand in hands)
    if near < far:
        return Kind.STEP_BACK, f"it leaves {{you}} {_cards(near)} from declaring instead of {far}"
    if (
        chosen.danger - best.danger >= _NOTABLE_DANGER
        and chosen.own_chance > best.own_chance - _NOTABLE_CHANCE
    ):
        return Kind.FEEDING, f"{worse} is likelier to help {{opponent}}"
    more, fewer = (_helpers(view, hand) for hand in hands)
    if near == far and more > fewer:
        helping = f"{count(more, 'unseen card')} that would help instead of {fewer}"
        return Kind.FEWER_WAYS, f"it leaves {helping}, counting jokers"
    if chosen.own_chance >= best.own_chance:
        return Kind.FEEDING, "it is a safer card to throw"
    return Kind.FEWER_WAYS, "it leaves likelier ways to finish"
