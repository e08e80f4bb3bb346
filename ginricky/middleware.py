from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class PageMiddleware(GZipMiddleware):
    """Compresses pages, and keeps them out of caches: they hold hands and money."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.headers.setdefault("Cache-Control", "no-store")
        # Django gzips each chunk of an async stream apart, and browsers stop after the first.
        return response if response.streaming else super().process_response(request, response)
