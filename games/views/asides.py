"""What lies beside a table: the moves so far, and its pointers."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.web import PlayerRequest
from games import selectors
from games.models import LoggedMove
from games.services import pointers
from games.table import narration
from ginricky.lib import htmx, limits
from ginricky.lib.refusals import throttle
from ginricky.lib.web import redirect_back


@require_safe
def moves(request: PlayerRequest, game_id: int) -> HttpResponse:
    """Lists the turns as both players saw them, the latest first."""
    table = selectors.table_for(request.user.pk, game_id)
    times = list(LoggedMove.objects.filter(game=game_id).order_by("number").values_list("at", flat=True))
    # A turn is two moves, and is dated by its first.
    turns = [
        {"is_mine": number % 2 == table.view.seat, "deeds": narration.deeds(turn), "at": at}
        for number, (turn, at) in enumerate(zip(table.view.turns, times[::2], strict=False))
    ]
    return htmx.render_page(request, "table/moves.html", {"table": table, "turns": turns[::-1]}, part="turns")


@require_POST
def close_pointers(request: PlayerRequest, game_id: int) -> HttpResponse:
    throttle(limits.MOVES, request.user.pk)
    table = selectors.table_for(request.user.pk, game_id)
    pointers.close(player_id=request.user.pk, game_id=table.game_id)
    if request.htmx:
        return HttpResponse(status=204)
    return redirect_back(request, reverse("game", args=[game_id]), anchor=f"game-{game_id}")
