from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.web import PlayerRequest
from ledger.balances import balances_of


@login_required
@require_safe
def balances(request: PlayerRequest) -> HttpResponse:
    return render(request, "ledger/balances.html", {"balances": balances_of(request.user)})
