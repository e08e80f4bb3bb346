from typing import Any, Self

from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import BaseModel, Field

from games.api.auth import ApiRequest
from games.api.errors import answers
from games.bots.advice import Unit
from games.bots.mistakes import Kind
from games.coach.models import Analysis
from games.coach.queue import analysis_of
from games.coach.storing import moves_in
from games.models import Game
from ginricky.lib.refusals import Code, Conflict

router = Router(tags=["Games"])


class AnalysedMove(BaseModel):
    seat: int
    move: str
    standing: float = Field(description="What seat 0 could expect after it, seeing both hands.")
    luck: float = Field(description="The mover's, of a draw from the stock.")
    cost: float = Field(description="What the mover gave away.")
    better: str | None = Field(description="The expert's move, if this one was a mistake.")
    kind: Kind | None = Field(description="Of mistake.")


class GameAnalysis(BaseModel):
    game: int
    version: str = Field(description="Of the weights that analysed it.")
    unit: Unit = Field(description="Points, or the chance of winning less a half: a win is 0.5.")
    result: list[float] = Field(description="By seat, as played. Positive is good.")
    luck: list[float] = Field(description="By seat. One is the other's negative.")
    given_away: list[float] = Field(description="By seat: what its choices cost against the expert's.")
    unexplained: list[float] = Field(description="By seat: what luck and both seats' given away leave over.")
    moves: list[AnalysedMove]

    @classmethod
    def of(cls, analysis: Analysis, figures: dict[str, Any]) -> Self:
        result, luck, given = figures["result"], figures["luck"], figures["given_away"]
        remarks = {remark["number"]: remark for remark in analysis.remarks}
        return cls(
            game=analysis.pk,
            version=analysis.version,
            unit=figures["unit"],
            result=result,
            luck=luck,
            given_away=given,
            unexplained=[round(result[me] - luck[me] + given[me] - given[1 - me], 4) for me in (0, 1)],
            moves=[
                AnalysedMove(
                    **move._asdict(),
                    better=remarks.get(number, {}).get("better"),
                    kind=remarks.get(number, {}).get("kind"),
                )
                for number, move in enumerate(moves_in(figures), 1)
            ],
        )


class NotReady(BaseModel):
    detail: str


@router.get(
    "games/{id:id}/analysis",
    response=answers(GameAnalysis, 404, 409) | {202: NotReady},
    summary="Get a game's luck and given away",
)
def read_analysis(request: ApiRequest, id: int) -> GameAnalysis | JsonResponse:
    """Once the game is over. Asking puts it first in the queue, and the answer is 202 until it is ready."""
    game = get_object_or_404(Game.objects.dealt_here(), pk=id, seats__player=request.auth)
    if not game.ended_at:
        raise Conflict(
            "This game is still being played. It is analysed once it is over.", code=Code.GAME_NOT_OVER
        )
    if not (analysis := analysis_of(game)):
        detail = {"detail": "The game is being analysed. Ask again in a second."}
        return JsonResponse(detail, status=202, headers={"Retry-After": "1"})
    if analysis.status == Analysis.Status.IMPOSSIBLE:
        raise Conflict("This game cannot be analysed: its moves do not replay to its result.")
    if not analysis.figures:
        raise Conflict("Games of this kind are not analysed.")
    return GameAnalysis.of(analysis, analysis.figures)
