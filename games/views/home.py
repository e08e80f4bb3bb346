"""The front page, the home page and the rules."""

from uuid import uuid4

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from games import selectors
from games.bots import LEVELS
from games.rules import VARIANTS
from ginricky.lib import htmx


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        if htmx.sent(request):
            return htmx.to_login(request)
        return render(request, "front.html", {"variants": VARIANTS.values()})
    context = {"offers": selectors.offers_for(request.user)}
    if htmx.sent(request):
        return render(request, "home.html#offers", context)
    quick_starts = [(variant, uuid4()) for variant in VARIANTS.values()]
    tables = selectors.home_tables(request.user)
    return render(
        request, "home.html", {**context, "tables": tables, "quick_starts": quick_starts, "levels": LEVELS}
    )


@login_not_required
@require_safe
def rules(request: HttpRequest, variant: str = "ricky") -> HttpResponse:
    if variant not in VARIANTS:
        raise Http404
    return render(
        request, f"rules/{variant}.html", {"variant": VARIANTS[variant], "variants": VARIANTS.values()}
    )
