"""Ways to start a series."""

from uuid import uuid4

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts import invitations
from accounts.models import User
from accounts.web import PlayerRequest
from games import selectors
from games.rules import VARIANTS
from games.services import challenges
from games.views.forms import ChallengeForm, ComputerForm, SeriesForm
from ginricky.lib.refusals import Conflict, Refused
from ginricky.lib.web import shows_a_form
from ledger.models import Series


@shows_a_form
def challenge(request: PlayerRequest) -> HttpResponse:
    recent = selectors.recent_opponents(request.user)
    return _new_series(request, ChallengeForm, "series/challenge.html", recent_opponents=recent)


@shows_a_form
def play_computer(request: PlayerRequest) -> HttpResponse:
    return _new_series(request, ComputerForm, "series/computer.html")


def _new_series(
    request: PlayerRequest, form_class: type[SeriesForm], template: str, **context: object
) -> HttpResponse:
    initial = {name: request.GET[name] for name in ("opponent", "variant") if name in request.GET}
    typed = request.POST.copy()
    form = form_class(typed if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            series = challenges.challenge(
                challenger=request.user,
                opponent=form.cleaned_data["opponent"],
                terms=form.terms,
                request_key=form.cleaned_data["request_key"],
            )
            return to_the_table(request, series)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            if isinstance(refusal, Conflict):
                typed["request_key"] = str(uuid4())
    by_deals = [variant.key for variant in VARIANTS.values() if variant.counts_deals]
    return render(request, template, {"form": form, "by_deals": by_deals, **context})


@login_not_required
@shows_a_form
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    series = get_object_or_404(Series.objects.with_players(), link_token=token)
    player = request.user
    if isinstance(player, User):
        if request.method == "POST":
            return to_the_table(request, challenges.accept_link(player=player, token=token))
        if player in (series.challenger, series.opponent):
            return redirect(series)
    elif series.status == Series.Status.INVITED:
        invitations.hold_challenge(request, token=token, challenger=series.challenger)
    return render(request, "series/invitation.html", {"series": series})


def to_the_table(request: HttpRequest, series: Series) -> HttpResponse:
    """Returns a redirect home, scrolled to the series' first open game or to its challenge."""
    if game := series.games.filter(ended_at=None).order_by("number").first():
        return redirect(f"{reverse('home')}#game-{game.pk}")
    if series.status != Series.Status.INVITED:
        return redirect(series)
    if series.opponent:
        messages.success(request, f"Challenge sent. The cards are dealt when {series.opponent} accepts.")
    return redirect(f"{reverse('home')}#series-{series.pk}")
