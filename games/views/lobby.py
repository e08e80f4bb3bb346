"""The front page, the home page, the rules, and ways to start a series."""

from uuid import uuid4

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts import invitations
from accounts.models import User
from accounts.refusals import Conflict, Refused
from accounts.web import PlayerRequest, shows_a_form
from games import selectors
from games.bots import LEVELS
from games.forms import ChallengeForm, ComputerForm, SeriesForm
from games.rules import VARIANTS
from games.services import challenges
from ledger.models import Series


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return render(request, "front.html", {"variants": VARIANTS.values()})
    context = {"proposals": selectors.proposals_for(request.user)}
    if "HX-Request" in request.headers:
        return render(request, "home.html#proposals", context)
    quick_starts = [(variant, uuid4()) for variant in VARIANTS.values()]
    tables = selectors.home_tables(request.user)
    return render(
        request, "home.html", {**context, "tables": tables, "quick_starts": quick_starts, "levels": LEVELS}
    )


@require_safe
def rules(request: HttpRequest, variant: str = "ricky") -> HttpResponse:
    if variant not in VARIANTS:
        raise Http404
    return render(
        request, f"rules/{variant}.html", {"variant": VARIANTS[variant], "variants": VARIANTS.values()}
    )


@login_required
@shows_a_form
def challenge(request: PlayerRequest) -> HttpResponse:
    recent = selectors.recent_opponents(request.user)
    return _new_series(request, ChallengeForm, "series/challenge.html", recent_opponents=recent)


@login_required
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
    """Home, scrolled to the series' first open game or to its challenge."""
    if game := series.games.filter(ended_at=None).order_by("number").first():
        return redirect(f"{reverse('home')}#game-{game.pk}")
    if series.status != Series.Status.INVITED:
        return redirect(series)
    if series.opponent:
        messages.success(request, f"Challenge sent. The cards are dealt when {series.opponent} accepts.")
    return redirect(f"{reverse('home')}#series-{series.pk}")
