import re

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.web import PlayerRequest
from games.replay.records import record_of
from games.replay.review import remarks_on
from games.replay.steps import Replay, game_for
from ginricky.lib import htmx, limits
from ginricky.lib.refusals import throttle


@require_safe
def replay(request: PlayerRequest, game_id: int, number: int = 0) -> HttpResponse:
    game = game_for(request.user, pk=game_id, or_real_cards=True)
    if game.series.real_cards:
        return render(request, "sheets/game.html", {"game": game})
    if not game.ended_at:
        return redirect(game)
    if slid_to := re.fullmatch("[0-9]{1,4}", request.GET.get("move", "")):  # with JavaScript off
        return redirect("replay", game_id, slid_to[0])
    played = Replay(game, request.user)
    if number >= len(played.steps):
        raise Http404
    context = {"replay": played, "game": game, "step": played.steps[number], "last": played.steps[-1]}
    return render(request, "replay/replay.html", context)


@require_safe
def review(request: PlayerRequest, game_id: int) -> HttpResponse:
    played = Replay(game_for(request.user, pk=game_id), request.user)
    throttle(limits.REVIEWS, request.user.pk)
    remarks = remarks_on(played)
    context = {
        "game": played.game,
        "is_ready": remarks is not None,
        "remarks": [(played.steps[number], advice) for number, advice in remarks or ()],
    }
    return htmx.render_page(request, "replay/review.html", context, part="remarks")


@require_safe
def record(request: PlayerRequest, game_id: int) -> HttpResponse:
    return JsonResponse(
        record_of(game_for(request.user, pk=game_id)),
        headers={"Content-Disposition": f'attachment; filename="game-{game_id}.json"'},
        json_dumps_params={"indent": 1, "ensure_ascii": False},
    )


@require_safe
def by_number(request: PlayerRequest, series_id: int, number: int) -> HttpResponse:
    """The books know a game only by its series and number."""
    return redirect("replay", game_for(request.user, series=series_id, number=number, or_real_cards=True).pk)
