"""Where the expert, knowing only what each player knew, would have moved differently."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import NamedTuple

from games.bots import Advice, bots_for
from games.replay.steps import Replay
from games.rules import VARIANTS, Move, deal, play, view_of

PATIENCE_SECONDS = 0.3
# One thread, so that any number of reviews leave the rest of the site its share.
_REVIEWER = ThreadPoolExecutor(1, "review")


class Remark(NamedTuple):
    number: int  # of the move
    advice: Advice


def remarks_on(replay: Replay) -> list[Remark] | None:
    """Returns None while they are still being worked out: ask again."""
    moves = tuple((move["seat"], move["move"]) for move in replay.record["moves"][: len(replay.steps) - 1])
    try:
        return _started(replay.game.variant, bytes(replay.game.secret), moves).result(PATIENCE_SECONDS)
    except TimeoutError:
        return None


@lru_cache(maxsize=256)
def _started(variant: str, secret: bytes, moves: tuple[tuple[int, str], ...]) -> Future[list[Remark]]:
    return _REVIEWER.submit(_review, variant, secret, moves)


def _review(variant: str, secret: bytes, moves: tuple[tuple[int, str], ...]) -> list[Remark]:
    state, remarks = deal(VARIANTS[variant], secret), []
    for number, (seat, text) in enumerate(moves, 1):
        move = Move.parse(text)
        if advice := bots_for(variant).review(view_of(state, seat), move):
            remarks.append(Remark(number, advice))
        state = play(state, seat, move)
    return remarks
