from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts import tokens
from accounts.models import User
from ginricky.lib import limits
from ginricky.lib.refusals import throttle


class ApiRequest(HttpRequest):
    """A request whose token has been accepted."""

    auth: User


class Token(HttpBearer):
    """Cookies count for nothing here, so another site cannot act through a player's browser."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if player := tokens.player_for(token):
            throttle(limits.API_REQUESTS, player.pk)
        return player
