"""A platform's health check comes by plain http, and to whatever name the platform has for this process."""

from django.http import HttpRequest, HttpResponse

from ginricky import views
from ginricky.lib.middleware import Middleware


class HealthMiddleware(Middleware):
    """Goes first, before anything that reads the Host header."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info != "/healthz" or request.method not in ("GET", "HEAD"):
            return self.get_response(request)
        response = views.health(request)
        response["Cache-Control"] = "no-store"
        return response
