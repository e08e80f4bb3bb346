from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from accounts.models import User


class PlayerRequest(HttpRequest):
    """A request that has passed login_required."""

    user: User
    htmx: HtmxDetails
