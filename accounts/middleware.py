from collections.abc import Callable
from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.refusals import Refused, TooFast
from accounts.staff import lacks_second_factor
from accounts.web import redirect_back

time_zones = cache(available_timezones)


class Middleware:
    """Synchronous on purpose: Django then runs the whole chain in one thread, not a hop per layer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class TimeZoneMiddleware(Middleware):
    """Shows times in the zone that the player chose, or else their browser's."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = getattr(request.user, "time_zone", "") or unquote(request.COOKIES.get("tz", ""))
        with timezone.override(zone if zone in time_zones() else None):
            return self.get_response(request)


class RefusalMiddleware(Middleware):
    """Shows a service's refusal on the page that the player came from."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        if "HX-Request" in request.headers:
            response = render(request, "live/notice.html", {"text": str(error)}, status=error.status)
        elif request.method == "POST":
            messages.error(request, str(error))
            return redirect_back(request)
        else:
            context = {"title": "Not just now", "text": str(error)}
            response = render(request, "error.html", context, status=error.status)
        if isinstance(error, TooFast):
            response["Retry-After"] = str(error.retry_after)
        return response


class StaffMiddleware(Middleware):
    """Where the host asks for it, staff get no further than setting up their second factor."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and lacks_second_factor(request.user):
            messages.warning(request, "Staff on this site need a second factor. Set yours up to go on.")
            return redirect("mfa_index")
        return self.get_response(request)
