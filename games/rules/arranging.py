"""Reading a hand as its player has laid it out: only cards that lie together make a meld."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

from games.rules.cards import Card, Cards, without
from games.rules.variant import Meld, Melding, Reading

Row = tuple[Meld | Card, ...]
_Melds = tuple[Meld, ...]


def read_row(
    cards: Cards, joker_rank: str | None, melding: Melding, best: Reading, outs: Cards
) -> tuple[Row, Reading]:
    """Returns the cards in their order with melds grouped, and their reading. `best` ignores the order.

    With `outs`, the reading is one whole winning split that throws one of them. It keeps as many of the
    player's melds as a split can.
    """
    rows = _groupings(cards, joker_rank, melding)
    if outs:
        for row in sorted(rows, key=lambda row: len(_loose_in(row))):
            if split := _split(row, joker_rank, melding, sorted(outs, key=lambda out: out[0] == joker_rank)):
                return row, replace(best, melds=split, loose=without(cards, *_cards_in(split)))
    counted = {card for card, _ in best.addends}
    row = tuple(
        replace(item, counts=True) if isinstance(item, Meld) and counted.intersection(item.cards) else item
        for item in max(rows, key=lambda row: melding.progress(_melds_in(row)))
    )
    melds = _melds_in(row)
    summary = best.summary
    if melding.still_needed and not melding.wins(best.melds):
        summary = melding.still_needed(melds)
    return row, replace(best, melds=melds, loose=_loose_in(row), summary=summary)


def _melds_in(row: Row) -> _Melds:
    return tuple(item for item in row if isinstance(item, Meld))


def _loose_in(row: Row) -> Cards:
    return tuple(item for item in row if not isinstance(item, Meld))


def _cards_in(melds: _Melds) -> list[Card]:
    return [card for meld in melds for card in meld.cards]


def _groupings(cards: Cards, joker_rank: str | None, melding: Melding) -> list[Row]:
    """Returns every way to group neighbours into melds, those with the earliest and longest first."""
    sizes = sorted(set(melding.sizes), reverse=True)
    from_place: dict[int, list[Row]] = {len(cards): [()]}
    for place in reversed(range(len(cards))):
        rows: list[Row] = []
        for size in sizes:
            together = cards[place : place + size]
            if len(together) == size and (meld := melding.meld_of(together, joker_rank)):
                as_laid = Meld(meld.label, together)
                rows += [(as_laid, *rest) for rest in from_place[place + size]]
        from_place[place] = rows + [(cards[place], *rest) for rest in from_place[place + 1]]
    return from_place[0]


def _split(row: Row, joker_rank: str | None, melding: Melding, outs: list[Card]) -> _Melds:
    """Returns a winning split that has the row's melds and throws the first out that it can, or ()."""
    loose = _loose_in(row)
    for out in outs:
        if out in loose and (split := _finished(_melds_in(row), without(loose, out), joker_rank, melding)):
            return split
    return ()


def _finished(melds: _Melds, loose: Cards, joker_rank: str | None, melding: Melding) -> _Melds:
    if not loose:
        return melds if melding.wins(melds) else ()
    wanted = Counter(melding.sizes) - Counter(len(meld.cards) for meld in melds)
    if sum(wanted.elements()) != len(loose):
        return ()
    for size in wanted:
        for partners in dict.fromkeys(combinations(loose[1:], size - 1)):
            meld = melding.meld_of((loose[0], *partners), joker_rank)
            if meld and (
                split := _finished((*melds, meld), without(loose, *meld.cards), joker_rank, melding)
            ):
                return split
    return ()
