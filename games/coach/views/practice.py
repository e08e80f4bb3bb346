"""Practise: a position, then the expert's verdict on the move made in it."""

import re
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.web import PlayerRequest
from games.coach import practice
from games.rules import VARIANTS
from ginricky.lib.web import shows_a_form


@require_safe
def next_up(request: PlayerRequest) -> HttpResponse:
    player, variant = request.user, request.GET.get("variant")
    if game := re.fullmatch("[0-9]{1,18}", request.GET.get("game", "")):
        game_id = int(game[0])
        # Even if all are learnt: the player has asked for this game's.
        mistakes = practice.due_for(player).filter(game=game_id) or player.exercises.filter(game=game_id)
        if mistakes:
            return redirect("practise_mistake", game_id, mistakes[0].number)
    variant = (
        variant or practice.due_for(player).values_list("variant", flat=True).first() or next(iter(VARIANTS))
    )
    if variant not in VARIANTS:
        raise Http404
    if position := practice.next_position(player, variant):
        return redirect(position.address)
    return _page(request, variant)


@shows_a_form
def own_mistake(request: PlayerRequest, game_id: int, number: int) -> HttpResponse:
    return _try(request, practice.own_mistake(request.user, game_id, number))


@shows_a_form
def computers_mistake(request: PlayerRequest, variant: str, number: int) -> HttpResponse:
    return _try(request, practice.computers_mistake(request.user, variant, number))


def _try(request: PlayerRequest, position: practice.Position) -> HttpResponse:
    if request.method == "POST":
        move = practice.answer(position=position, text=request.POST.get("move", ""))
        return redirect(f"{position.address}?{urlencode({'move': move})}")
    context: dict[str, object] = {"position": position, "view": position.view, "exercise": position.exercise}
    if "move" in request.GET:
        context["move"], context["grade"] = practice.judge(position, request.GET["move"])
    return _page(request, position.exercise.variant, **context)


def _page(request: PlayerRequest, variant: str, **context: object) -> HttpResponse:
    due = practice.due_for(request.user).filter(variant=variant).count()
    frame = {"variants": VARIANTS.values(), "variant": VARIANTS[variant], "due": due}
    return render(request, "coach/practise.html", frame | context)
