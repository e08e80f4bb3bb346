"""Two throwaway games, won by a hand of one suit, added as docs/architecture.md says before Django starts."""

import sys
from collections import Counter
from types import SimpleNamespace

from games.bots import LEVELS, Advice, Bots
from games.rules import VARIANTS, Move
from games.rules.cards import by_suit, without
from games.rules.moves import DRAW_STOCK
from games.rules.variant import Meld, Reading, Variant


def strays(hand, joker_rank):
    """Returns the cards that are neither wild nor of the longest suit."""
    naturals = [card for card in by_suit(hand) if card[0] != joker_rank]
    longest = Counter(card[1] for card in naturals).most_common(1)
    return tuple(card for card in naturals if card[1] != longest[0][0])


def one_suit(key, title, hand_size, *, wild, goal=""):
    def missing(hand, joker_rank):
        return max(0, hand_size - len(hand) + len(strays(hand, joker_rank)))

    def read(hand, joker_rank):
        loose = strays(hand, joker_rank)
        spare = hand if len(hand) > hand_size else ()
        outs = tuple(card for card in spare if not missing(without(hand, card), joker_rank))
        meld = Meld("flush", without(by_suit(hand), *loose))
        return Reading((meld,), loose, f"{missing(hand, joker_rank)} to find", outs)

    return Variant(
        key=key,
        title=title,
        blurb=f"Collect {hand_size} cards of one suit.",
        packs=2 if wild else 1,
        hand_size=hand_size,
        has_joker=wild,
        must_declare=wild,
        counts_deals=wild,
        is_complete=lambda hand, joker_rank: not missing(hand, joker_rank),
        losing_points=lambda hand, joker_rank: 1 if wild else 10 * missing(hand, joker_rank),
        losing_scores=range(1, 2) if wild else range(10, 31, 10),
        read=read,
        goal=goal,
    )


def player(view, rng=None):
    if not view.drawn:
        return DRAW_STOCK
    reading = view.variant.read(view.hand, view.joker_rank)
    action = "declare" if reading.outs and view.variant.must_declare else "discard"
    return Move.parse(f"{action} {(reading.outs or reading.loose)[0]}")


BOTS = Bots(
    dict.fromkeys(LEVELS, player),
    hint=lambda view: Advice(player(view), "Keep to your longest suit."),
    review=lambda view, played: None,
)

for variant in (
    one_suit("five", "Flush Five", 5, wild=False, goal="Five of a suit."),
    one_suit("eight", "Wild Eight", 8, wild=True),
):
    VARIANTS[variant.key] = variant
    sys.modules[f"games.bots.{variant.key}"] = SimpleNamespace(BOTS=BOTS)
