"""The expert's moves put into words. Each reason is a fact checked against the view, or says "likely"."""

from collections.abc import Iterable
from typing import NamedTuple

from games.bots.advice import Advice
from games.bots.ricky.expert import Analysis, analyse
from games.bots.ricky.hands import INDEX, nearness, row
from games.bots.ricky.reader import OfCard
from games.rules import IllegalMove, Move, SeatView
from games.rules.cards import Card, Cards, label, without
from games.rules.engine import Phase
from games.rules.moves import TAKE_PILE
from games.rules.ricky import MELDS, WINNING_CODES, encode, points

WORTH_A_REMARK = 1.0  # expected net points given away


class Standing(NamedTuple):
    """Seven cards as a player would size them up."""

    away: int  # cards from a winning hand
    points: int
    outs: int  # unseen cards that would complete them
    ways: int  # the nearest winning hands that unseen cards can still make

    @classmethod
    def of(cls, kept: Cards, view: SeatView) -> "Standing":
        away = 7 - int(nearness(row(kept))[0])
        held, unseen = (encode(cards) % 2**52 for cards in (kept, view.unseen()))
        lacking = [code % 2**52 & ~held for code in WINNING_CODES]
        ways = [cards for cards in lacking if cards.bit_count() == away and not cards & ~unseen]
        return cls(away, points(kept), len(set(ways)) if away == 1 else 0, len(ways))


def hint(view: SeatView) -> Advice:
    if not view.your_turn:
        raise IllegalMove("It is not your turn.")
    analysis = analyse(view)
    return Advice(analysis.best, _explain(view, analysis))


def review(view: SeatView, played: Move) -> Advice | None:
    if not view.your_turn:
        return None
    analysis = analyse(view)
    if played not in analysis.values or played in analysis.winning:
        return None
    if analysis.winning:
        return Advice(analysis.best, _explain(view, analysis))
    lost = analysis.values[analysis.best] - analysis.values[played]
    if lost < WORTH_A_REMARK:
        return None
    reason = _explain(view, analysis, instead_of=played.card)
    return Advice(analysis.best, f"{reason} That is about {_count(round(lost), 'point')} better.")


def _explain(view: SeatView, analysis: Analysis, instead_of: Card | None = None) -> str:
    if view.phase is Phase.DISCARD:
        return _explain_throw(view, analysis, instead_of)
    top = view.pile[-1]
    if len(analysis.winning) == 2:
        draw = f"Take {label(top)}" if analysis.best == TAKE_PILE else "Draw from the stock"
        return f"{draw}: your hand is already complete, so throw that card to go out."
    if analysis.best == TAKE_PILE:
        return f"Take {label(top)}: {_why_take(view, top, analysis.throw)}."
    return f"Draw from the stock: {_why_pass(view, top)}."


def _why_take(view: SeatView, top: Card, throw: Card) -> str:
    kept = (*without(view.hand, throw), top)
    now, then = Standing.of(view.hand, view), Standing.of(kept, view)
    if not then.away:
        return f"it completes your hand, and you go out by throwing {label(throw)}"
    if melds := [meld for meld in MELDS if top in meld and set(meld) <= set(kept)]:
        longest = max(melds, key=len)
        return f"it makes {_labels(longest)}"
    if then.away < now.away:
        return f"it leaves you {_from_out(then)} instead of {now.away}"
    if then.away == now.away == 1 and then.outs > now.outs:
        return f"it gives you {_count(then.outs, 'unseen card')} to go out with instead of {now.outs}"
    if then.points < now.points:
        return f"swapping it for {label(throw)} cuts your points from {now.points} to {then.points}"
    if then.away == now.away and then.ways > now.ways:
        return f"it opens more ways to finish than {label(throw)} does"
    return "it is likely to do more for you than a blind draw"


def _why_pass(view: SeatView, top: Card) -> str:
    eight = (*view.hand, top)
    if nearness(row(eight))[0] > nearness(row(view.hand))[0]:
        return f"{label(top)} brings you closer, but a fresh card is likely to be worth more"
    if (saved := points(view.hand) - points(eight)) > 0:
        return f"{label(top)} could save {_count(saved, 'point')}, but brings you no closer to going out"
    return f"{label(top)} saves no points and brings you no closer to going out"


def _explain_throw(view: SeatView, analysis: Analysis, rival: Card | None) -> str:
    throw = analysis.throw
    if analysis.winning:
        return f"Throw {label(throw)} to go out: your other seven cards are a three and a four."
    after = {card: Standing.of(without(view.hand, card), view) for card in view.hand}
    # A hint is set against the obvious throw: the one that stays nearest, with the fewest points.
    rival = rival or min(after, key=lambda card: (after[card].away, after[card].points, card != throw))
    if rival == throw:
        left = f"{_from_out(after[throw])}, on {after[throw].points} points"
        return f"Throw {label(throw)}: it is easiest to spare. You are {left}."
    why = _why_rather(view, analysis, rival, after[throw], after[rival])
    return f"Throw {label(throw)} rather than {label(rival)}: {why}."


def _why_rather(view: SeatView, analysis: Analysis, rival: Card, best: Standing, other: Standing) -> str:
    risks = analysis.belief.cards[0]
    extra_risk = risks[:, INDEX[rival]] - risks[:, INDEX[analysis.throw]]
    saved = other.points - best.points
    fewer_points = f"it leaves you {best.points} points instead of {other.points}"
    # The first that holds is given, so the weightier come first.
    reasons = [
        (extra_risk[OfCard.WINS] > 0.15, _danger(view, rival)),
        (best.away < other.away, f"it leaves you {_from_out(best)} instead of {other.away}"),
        (
            best.away == other.away and best.outs > other.outs,
            f"it leaves you {_count(best.outs, 'unseen card')} to go out with instead of {other.outs}",
        ),
        (extra_risk[OfCard.WINS] > 0.06 or extra_risk[OfCard.HELPS] > 0.3, _danger(view, rival)),
        (saved >= 5, fewer_points),
        (
            best.away == other.away and best.ways > other.ways,
            f"it keeps {_count(best.ways, 'winning hand')} in close reach instead of {other.ways}",
        ),
        (saved > 0, fewer_points),
        (extra_risk[OfCard.HELPS] > 0.05, "it is less likely to help your opponent"),
        (
            _partners(view, rival, analysis.throw) > _partners(view, analysis.throw, rival),
            f"{label(rival)} has more chances to meld with your other cards",
        ),
    ]
    return next((why for holds, why in reasons if holds), "the hand it leaves is likely to score better")


def _partners(view: SeatView, card: Card, thrown: Card) -> int:
    """The melds still possible that join a card to another one kept."""
    others = set(without(view.hand, card, thrown))
    possible = {card, *others, *view.unseen()}
    return len([meld for meld in MELDS if card in meld and others & set(meld) and possible >= set(meld)])


def _danger(view: SeatView, card: Card) -> str:
    related = [
        known for known in view.opponent_known if any(card in meld and known in meld for meld in MELDS)
    ]
    if related:
        return f"your opponent took {_labels(related)}, so {label(card)} is likelier to help them"
    return f"{label(card)} is likelier to be a card that your opponent needs"


def _from_out(standing: Standing) -> str:
    return f"{_count(standing.away, 'card')} from going out"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _labels(cards: Iterable[Card]) -> str:
    return " ".join(map(label, cards))
