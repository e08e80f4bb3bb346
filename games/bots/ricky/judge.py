"""The judge: what each discard is worth, in net points by the end of the game."""

from typing import NamedTuple

import numpy as np

from games.bots.ricky.hands import (
    ALL_MELDS,
    APART,
    MELD_VALUES,
    THREES,
    VALUES,
    Floats,
    Ints,
    discards,
)
from games.bots.ricky.memory import FULL_STOCK
from games.bots.ricky.network import Network
from games.bots.ricky.reader import Belief, OfCard, OfHand

POINTS_PER_UNIT = 20  # of the network's outputs

_RANK = np.tile(np.eye(13, dtype=np.float32), (4, 1))
# Melds that differ only in their suits are of one kind.
_KIND_OF_MELD = np.unique(ALL_MELDS @ _RANK, axis=0, return_inverse=True)[1]
_KIND = np.eye(_KIND_OF_MELD.max() + 1, dtype=np.float32)[_KIND_OF_MELD]
_MISSING = np.arange(3, dtype=np.float32)[:, None, None]
_FOURS_FROM = len(THREES)


class Verdict(NamedTuple):
    """By game, and by each of the eight cards that could be thrown."""

    cards: Ints
    wins: np.ndarray
    value: Floats  # of throwing it
    before_stock: Floats  # of holding the other seven and being about to draw from the stock
    features: Floats


def weigh(judge: Network, eights: Floats, belief: Belief) -> Verdict:
    """One belief may stand for all the hands."""
    cards, wins, features = describe(eights, belief)
    value, before_stock = POINTS_PER_UNIT * judge(features.reshape(cards.size, -1)).T.reshape(2, -1, 8)
    return Verdict(cards, wins, np.where(wins, belief.points[:, None], value), before_stock, features)


def describe(eights: Floats, belief: Belief) -> tuple[Ints, np.ndarray, Floats]:
    """Each hand's cards, whether throwing each one wins, and the judge's input for it."""
    games = len(eights)
    cards, kept = discards(eights)
    live, held = belief.live * (1 - eights), belief.cards[:, OfCard.HELD] * (1 - eights)
    # A card that is not in the stock may still come: the opponent may throw it, or the pile be reshuffled.
    returns = 0.03 + 0.6 * (1 - belief.stock[:, None] / FULL_STOCK) ** 2
    supply = (live + 0.2 * held + returns * (1 - live - held)).repeat(8, 0)

    absent, near = 1 - kept, near_melds(kept, supply)
    ways, wanted = winning_hands(near)
    wanted *= absent / supply
    sources = np.stack(
        [live, held, 1 - live - held, live * belief.cards[:, OfCard.HELPS], live * VALUES / 7], 2
    )
    prospects = np.sqrt(levels(wanted).reshape(5, games, 8, 52) @ sources) / 3
    prospects = prospects.transpose(1, 2, 0, 3).reshape(8 * games, -1)
    stock = np.broadcast_to(belief.stock, games).repeat(8)
    scoring = score_features(kept, near, live.repeat(8, 0) / stock[:, None])

    table = np.broadcast_to(np.hstack([belief.hand, belief.clock]), (games, 14)).repeat(8, 0)
    table[:, OfHand.POINTS] *= 3
    table[:, OfHand.DRAWS_OUT] *= 8
    of_thrown = np.broadcast_to(belief.cards, (games, len(OfCard), 52))[np.arange(games)[:, None], :, cards]
    gift = np.sqrt(of_thrown.reshape(8 * games, -1)[:, 1:])
    points, draws_out = scoring[:, :1], 27 * prospects[:, :1] ** 2 / stock[:, None]
    features = np.hstack(
        [
            *(near[:2] @ _KIND),
            near[2] @ _KIND / 3,
            np.log1p(ways) / 2,
            prospects,
            scoring,
            table,
            _RANK[cards.ravel()],
            gift,
            2 * gift**2,
            2 * gift**2 * points,
            2 * gift**2 * table[:, OfHand.SHEDS_POINTS, None],
            table[:, :4] * points,
            table[:, :4] * draws_out,
            draws_out,
        ]
    )
    return cards, (ways[:, 0] > 0).reshape(-1, 8), features.reshape(games, 8, -1)


def near_melds(kept: Floats, supply: Floats) -> Floats:
    """Returns, at [k], for each meld that lacks exactly k cards, how well supplied those cards are."""
    absent = 1 - kept
    return (absent @ ALL_MELDS.T == _MISSING) * np.exp((absent * np.log(supply)) @ ALL_MELDS.T)


def winning_hands(near: Floats) -> tuple[Floats, Floats]:
    """Winning hands by what their three and their four lack, and each card's part in those 1, 2, 3 away."""
    threes, fours = near[..., :_FOURS_FROM], near[..., _FOURS_FROM:]
    partners = np.concatenate([fours @ APART.T, threes @ APART], axis=2)
    ways = np.einsum("inm,jnm->nij", partners[..., _FOURS_FROM:], fours).reshape(-1, 9)
    by_distance = near[1] * partners
    by_distance[1:] += near[2] * partners[:2]
    return ways, by_distance @ ALL_MELDS


def levels(wanted: Floats) -> Floats:
    """Which cards win at once, which would leave few or many outs, and which help from further off."""
    one, two, three = wanted
    capped = [np.minimum(two / most, 1) for most in (1, 3, 6)]
    return np.stack([np.sign(one), *capped, np.minimum(three / 25, 1)])


def score_features(kept: Floats, near: Floats, next_draw: Floats) -> Floats:
    """The points first, then where they lie and how fast they can fall."""
    made = near[0] * MELD_VALUES
    best = made.argmax(1)
    saved = made[np.arange(len(kept)), best]
    loose = kept - ALL_MELDS[best] * np.sign(saved)[:, None]
    loose_ranks = loose @ _RANK
    highest = 13 - (loose_ranks[:, ::-1] > 0).argmax(1).astype(np.float32)
    by_swap = np.einsum("nc,nc->n", np.maximum(highest[:, None] - VALUES, 0), next_draw)
    by_meld = np.einsum("knm,nm->kn", near[1:], np.maximum(MELD_VALUES - saved[:, None], 0))
    amounts = [loose @ VALUES / 25, saved / 25, np.sign(saved), highest / 10, by_swap / 4]
    return np.column_stack([*amounts, by_meld[0] / 80, by_meld[1] / 500, loose_ranks / 2])
