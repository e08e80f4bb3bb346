from typing import cast

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts import tokens
from accounts.models import ApiToken, User
from ginricky.lib import limits
from ginricky.lib.refusals import throttle


class ApiRequest(HttpRequest):
    """A request whose token has been accepted."""

    auth: User
    token: ApiToken


class Token(HttpBearer):
    """Cookies count for nothing here, so another site cannot act through a player's browser."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if not (found := tokens.find(token)):
            return None
        throttle(limits.API_REQUESTS, found.player_id)
        cast(ApiRequest, request).token = found
        return found.player
