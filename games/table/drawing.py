"""Cards as HTML. In Python, and cached, because a template loop over them would cost more than the move."""

from collections import Counter
from functools import cache, lru_cache
from itertools import accumulate

from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from games.rules import SeatView
from games.rules.cards import PACK, RANKS, SUIT_SYMBOLS, SUITS, Card, Cards, by_rank, rank_label, spoken
from games.rules.variant import Meld, Reading
from games.table import hand_order

ROW_CARDS = 8  # the most that a finger can tell apart across a phone


@cache
def _picture(card: Card) -> SafeString:
    """A card's face, or "back"."""
    return format_html(
        '<svg viewBox="0 0 100 140" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("art/cards.svg"),
        card,
    )


@cache
def back() -> SafeString:
    return format_html('<span class="card back">{}</span>', _picture("back"))


@lru_cache(maxsize=4096)
def face(
    card: Card, joker_rank: str | None = None, *, drawn: bool = False, move: str | None = None, meld: str = ""
) -> SafeString:
    """A picture of a card or, given a `move`, a button. With an empty move it can only be arranged."""
    marks = {"joker": card[0] == joker_rank, "drawn": drawn, "out": bool(move and move.startswith("declare"))}
    classes = " ".join(["card", card[1], *(mark for mark, applies in marks.items() if applies)])
    notes = (
        "joker" * marks["joker"],
        "just drawn" * drawn,
        meld and f"in a {meld}",
        "declares" * marks["out"],
    )
    name = ", ".join(filter(None, (spoken(card), *notes)))
    if move is None:
        tag, role = "span", mark_safe('role="img"')
    elif move:
        tag, role = "button", format_html('name="move" value="{}"', move)
    else:
        tag, role = "button", mark_safe('type="button" aria-disabled="true"')
    return format_html(
        '<{} class="{}" data-card="{}" aria-label="{}" {}>{}</{}>',
        tag,
        classes,
        card,
        name,
        role,
        _picture(card),
        tag,
    )


def _pieces(
    row: list[Meld | Card], joker_rank: str | None, drawn: Card | None, moves: dict[Card, str]
) -> list[str]:
    cards = [card for item in row for card in (item.cards if isinstance(item, Meld) else [item])]
    copies_left = cards.count(drawn) if drawn else 0

    def one(card: Card, meld: str = "") -> str:
        nonlocal copies_left
        copies_left -= card == drawn  # of twins, the later one is marked
        return face(
            card, joker_rank, drawn=card == drawn and not copies_left, move=moves.get(card), meld=meld
        )

    def group(meld: Meld) -> str:
        faces = "".join([one(card, meld.label) for card in meld.cards])
        name = f"{meld.label} · counts" if meld.counts else meld.label
        return f'<span class="meld{" counts" * meld.counts}">{faces}<b aria-hidden="true">{name}</b></span>'

    return [group(item) if isinstance(item, Meld) else one(item) for item in row]


def open_hand(reading: Reading, joker_rank: str | None = None, drawn: Card | None = None) -> SafeString:
    return mark_safe("".join(_pieces([*reading.melds, *reading.loose], joker_rank, drawn, {})))


def own_hand(view: SeatView, reading: Reading, order: str) -> SafeString:
    # Throwing the spare card of a complete hand declares: nobody means to pass up the win.
    declares = reading.outs if view.variant.must_declare else ()
    moves = {
        card: f"{'declare' if card in declares else 'discard'} {card}" if view.drawn else ""
        for card in view.hand
    }
    layout = hand_order.lay_out(view.hand, reading, order)
    pieces = _pieces(layout, view.joker_rank, view.drawn, moves)
    fold = _fold(layout)
    rows = filter(None, (pieces[:fold], pieces[fold:]))
    return mark_safe("".join([f'<span class="row">{"".join(row)}</span>' for row in rows]))


def _fold(layout: list[Meld | Card]) -> int:
    """Where a long hand's second row starts. Left to wrap, it could take three rows and shift the page."""
    ends = list(accumulate(len(item.cards) if isinstance(item, Meld) else 1 for item in layout))
    if ends[-1] <= ROW_CARDS:
        return len(layout)
    half = (ends[-1] + 1) // 2
    return 1 + ends.index(min(ends, key=lambda end: abs(end - half)))


def opponent_hand(view: SeatView) -> SafeString:
    known = [face(card, view.joker_rank) for card in by_rank(view.opponent_known)]
    return mark_safe("".join(known) + back() * (view.opponent_size - len(known)))


def middle(view: SeatView) -> SafeString:
    """The stock, with any joker card under it, and the pile."""
    return _middle(view.stock, view.pile[-2:], view.joker, view.your_turn and not view.drawn)


@lru_cache(maxsize=4096)
def _middle(stock: int, pile_top: Cards, joker: Card | None, can_draw: bool) -> SafeString:
    rank = joker and joker[0]

    def heap(name: str, description: str, cards: str, caption: str) -> str:
        role = f'name="move" value="{name}"' if can_draw else 'type="button" aria-disabled="true"'
        inside = f'<span class="stack" aria-hidden="true">{cards}</span><small>{caption}</small>'
        return f'<button class="{name}" {role} aria-label="{description}">{inside}</button>'

    parts = [
        heap("stock", f"Stock {stock} cards", back() * min(stock, 2), f"Stock {stock}"),
        heap(
            "pile",
            f"Pile: {spoken(pile_top[-1]) if pile_top else 'empty'}",
            "".join([face(card, rank) for card in pile_top]),
            "Pile",
        ),
    ]
    if joker:
        parts.insert(0, f'<span class="joker-card">{face(joker, rank)}<small>Joker</small></span>')
    return mark_safe(f'<div class="middle">{"".join(parts)}</div>')


@cache
def sort_buttons(chosen: str) -> SafeString:
    return format_html_join(
        "",
        '<button name="order" value="{}" aria-pressed="{}">{}</button>',
        ((order, str(order == chosen).lower(), order.title()) for order in ("melds", *hand_order.SORTS)),
    )


@lru_cache(maxsize=8192)
def _tracker_row(suit: str, places: tuple[str, ...]) -> str:
    cells = (f'<i class="{place}">{rank_label(rank)}</i>' for rank, place in zip(RANKS, places, strict=True))
    return f'<div class="{suit}"><b>{SUIT_SYMBOLS[suit]}</b>{"".join(cells)}</div>'


_BY_SUIT = {suit: [card for card in PACK if card[1] == suit] for suit in SUITS}


def tracker(view: SeatView) -> SafeString:
    """Every card of the pack and where it is known to be: a row for each copy of a suit."""
    copies: Counter[Card] = Counter()
    places: list[dict[Card, str]] = [{} for _ in range(view.variant.packs)]
    gone = (*view.pile, view.joker) if view.joker else view.pile
    for place, cards in (("mine", view.hand), ("theirs", view.opponent_known), ("gone", gone)):
        for card in cards:
            places[copies[card]][card] = place
            copies[card] += 1
    rows = [
        _tracker_row(suit, tuple([pack.get(card, "unseen") for card in cards]))
        for suit, cards in _BY_SUIT.items()
        for pack in places
    ]
    return mark_safe("".join(rows))


def spoken_list(cards: Cards) -> str:
    return ", ".join(map(spoken, by_rank(cards))) or "none"
