"""The front page, the home page and the rules."""

from uuid import uuid4

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from games import selectors
from games.bots import LEVELS
from games.rules import VARIANTS


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return render(request, "front.html", {"variants": VARIANTS.values()})
    context = {"proposals": selectors.offers_for(request.user)}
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
