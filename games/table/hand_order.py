"""How a player wants their hand laid out: by melds (""), by "suit", by "rank", or as a list of cards."""

from collections import Counter

from games.rules.cards import Card, Cards, by_rank, by_suit, parse_cards
from games.rules.variant import Meld, Reading

SORTS = {"suit": by_suit, "rank": by_rank}


def parse(text: str, hand: Cards) -> str:
    if text in ("", "melds"):
        return ""
    return text if text in SORTS else " ".join(_in_order(hand, parse_cards(text)))


def lay_out(hand: Cards, reading: Reading, order: str) -> list[Meld | Card]:
    """The hand from left to right. In any order, a meld whose cards lie together shows as one."""
    if not order:
        return [*reading.melds, *reading.loose]
    cards = SORTS[order](hand) if order in SORTS else _in_order(hand, tuple(order.split()))
    melds = list(reading.melds)
    row: list[Meld | Card] = []
    while cards:
        meld = next((meld for meld in melds if sorted(meld.cards) == sorted(cards[: len(meld.cards)])), None)
        size = len(meld.cards) if meld else 1
        if meld:
            melds.remove(meld)
        row.append(Meld(meld.label, cards[:size], meld.counts) if meld else cards[0])
        cards = cards[size:]
    return row


def _in_order(hand: Cards, order: Cards) -> Cards:
    """Cards that the order does not mention go last, as they were drawn."""
    left = Counter(hand)
    placed = []
    for card in (*order, *hand):
        if left[card]:
            left[card] -= 1
            placed.append(card)
    return tuple(placed)
