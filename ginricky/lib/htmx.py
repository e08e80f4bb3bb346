"""Answering htmx: with one part of a page, or with news that has the page's regions fetch themselves."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event
from django_htmx.middleware import HtmxDetails

from ginricky.lib.news import Topic


def sent(request: HttpRequest) -> bool:
    """Returns whether htmx sent the request."""
    return bool(HtmxDetails(request))


def render_page(
    request: HttpRequest, template: str, context: Mapping[str, object], *, part: str
) -> HttpResponse:
    """Returns the template's partial named `part` to htmx, and the whole page to anyone else."""
    return render(request, f"{template}#{part}" if sent(request) else template, context)


def after_action(request: HttpRequest, redirect: HttpResponse, *topics: Topic) -> HttpResponse:
    """Returns the redirect for a plain form. With htmx, a page that it would reload gets news instead."""
    if not sent(request):
        return redirect
    destination = urlsplit(redirect["Location"])
    if destination.path != urlsplit(HtmxDetails(request).current_url or "").path:
        return HttpResponseClientRedirect(redirect["Location"])
    response = with_news(request, HttpResponse(status=204), *topics)
    return _emit(response, "acted", anchor=destination.fragment)


def with_news(request: HttpRequest, response: HttpResponse, *topics: Topic) -> HttpResponse:
    """Returns the response, which now also refreshes these topics' regions and shows the waiting messages."""
    for topic in topics:
        _emit(response, f"news:{topic}")
    if text := " ".join(map(str, get_messages(request))):
        _emit(response, "said", text=text)
    return response


def to_login(request: HttpRequest) -> HttpResponseClientRedirect:
    """Returns an answer that takes the whole window to the login page, and then back to where it was."""
    here = HtmxDetails(request).current_url_abs_path or "/"
    return HttpResponseClientRedirect(redirect_to_login(here).url)


def _emit(response: HttpResponse, event: str, **detail: str) -> HttpResponse:
    # On the body, since news by socket may have removed the form before its own answer comes.
    return trigger_client_event(response, event, {"target": "body", **detail})
