from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.response import HttpResponseRedirectBase
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render

from ginricky.lib import htmx
from ginricky.lib.refusals import Refused, TooFast
from ginricky.lib.web import redirect_back


class Middleware:
    """Synchronous on purpose: Django then runs the whole chain in one thread, not a hop per layer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class LoginMiddleware(LoginRequiredMiddleware):
    """Every view needs a login, unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable) -> HttpResponseRedirectBase:  # type: ignore[override]
        if htmx.sent(request):
            return htmx.to_login(request)
        return super().handle_no_permission(request, view_func)


class RefusalMiddleware(Middleware):
    """Shows a service's refusal on the page that the player came from."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        if htmx.sent(request):
            response = render(request, "live/refusal.html", {"text": str(error)}, status=error.status)
        elif request.method == "POST":
            messages.error(request, str(error))
            return redirect_back(request)
        else:
            context = {"title": "Not just now", "text": str(error)}
            response = render(request, "error.html", context, status=error.status)
        if isinstance(error, TooFast):
            response["Retry-After"] = str(error.retry_after)
        return response


class PageMiddleware(GZipMiddleware):
    """Compresses pages, and keeps them out of caches: they hold hands and money."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.headers.setdefault("Cache-Control", "no-store")
        # Django gzips each chunk of an async stream apart, and browsers stop after the first.
        return response if response.streaming else super().process_response(request, response)
