"""games.replay.review as released. The site now stores each game's remarks: see games.coach."""

from typing import NamedTuple

from games.bots import Advice, bots_for
from games.replay.steps import Replay
from games.rules import Move, view_of

PATIENCE_SECONDS = 0.3


class Remark(NamedTuple):
    number: int  # of the move
    advice: Advice


def remarks_on(replay: Replay) -> list[Remark] | None:
    review, remarks = bots_for(replay.game.variant).review, []
    for before, logged in zip(replay.steps[:-1], replay.record["moves"], strict=False):
        if advice := review(view_of(before.state, logged["seat"]), Move.parse(logged["move"])):
            remarks.append(Remark(before.number + 1, advice))
    return remarks
