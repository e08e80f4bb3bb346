"""The parts of an account that need its games: taking its data away, and closing it."""

from allauth.account.decorators import reauthentication_required
from django.contrib import auth, messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.web import PlayerRequest
from games.history.personal import data_of
from games.services.closing import close_account
from ginricky.lib import exports, limits
from ginricky.lib.refusals import throttle
from ginricky.lib.web import shows_a_form
from ledger.balances import balances_of
from ledger.models import Series


@require_safe
def download(request: PlayerRequest) -> HttpResponseBase:
    throttle(limits.DOWNLOADS, request.user.pk)
    return exports.json_response(f"gin ricky {request.user} {timezone.localdate()}", data_of(request.user))


@reauthentication_required
@shows_a_form
def close(request: PlayerRequest) -> HttpResponse:
    if request.method == "POST":
        close_account(player=request.user)
        auth.logout(request)
        messages.success(request, "Your account is closed. Thank you for playing.")
        return redirect("home")
    context = {
        "running": Series.objects.of(request.user).filter(status=Series.Status.ACTIVE).count(),
        "balances": [balance for balance in balances_of(request.user) if balance.cents],
    }
    return render(request, "close_account.html", context)
