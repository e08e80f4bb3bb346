from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from accounts.models import User


class PlayerRequest(HttpRequest):
    """A request to a view that needs a login, as all do unless marked `login_not_required`."""

    user: User
    htmx: HtmxDetails
