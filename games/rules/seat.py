"""What one seat may know. Pages, the API and the computer players get this and nothing else."""

from collections import Counter
from dataclasses import dataclass, field

from games.rules.cards import PACK, Card, Cards
from games.rules.engine import Outcome, Phase, State, Turn
from games.rules.variant import Variant


@dataclass(frozen=True, slots=True)
class SeatView:
    variant: Variant = field(repr=False)
    seat: int
    your_turn: bool
    phase: Phase
    hand: Cards = field(repr=False)  # a drawn card goes last
    pile: Cards  # top card last
    stock: int
    joker: Card | None
    turns: tuple[Turn, ...]
    reshuffles: int
    opponent_size: int
    opponent_known: Cards
    outcome: Outcome | None
    opponent_hand: Cards | None  # once the game is over

    @property
    def joker_rank(self) -> str | None:
        return self.joker[0] if self.joker else None

    @property
    def drawn(self) -> Card | None:
        return self.hand[-1] if self.your_turn and self.phase is Phase.DISCARD else None

    def unseen(self) -> Counter[Card]:
        """Returns the cards in the stock or hidden in the opponent's hand."""
        seen = [*self.hand, *self.pile, *self.opponent_known]
        if self.joker:
            seen.append(self.joker)
        return Counter(PACK * self.variant.packs) - Counter(seen)


def view_of(state: State, seat: int) -> SeatView:
    return SeatView(
        variant=state.variant,
        seat=seat,
        your_turn=state.to_move == seat,
        phase=state.phase,
        hand=state.hands[seat],
        pile=state.pile,
        stock=len(state.stock),
        joker=state.joker,
        turns=state.turns,
        reshuffles=state.shuffles - 1,
        opponent_size=len(state.hands[1 - seat]),
        opponent_known=_known_cards(state.turns[1 - seat :: 2]),
        outcome=state.outcome,
        opponent_hand=state.hands[1 - seat] if state.outcome else None,
    )


def _known_cards(turns: tuple[Turn, ...]) -> Cards:
    """Worked out from public turns alone: a look at the hand would give away a twin."""
    known = []
    for took, threw in turns:
        if took:
            known.append(took)
        if threw and threw in known:
            known.remove(threw)
    return tuple(known)
