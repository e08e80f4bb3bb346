"""The login behind a socket, which outlives the request that opened it."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from ginricky.lib import live

# Plain SQL, because it runs before every move.
_STILL_VALID = """
    SELECT 1 FROM accounts_user, django_session
    WHERE id = %s AND is_active AND password = %s AND session_key = %s AND expire_date > %s
"""


@dataclass(frozen=True, slots=True)
class Login:
    player_id: int
    password_hash: str = field(repr=False)
    session_key: str = field(repr=False)

    @classmethod
    def of_session(cls, session_key: str | None) -> "Login | None":
        request = HttpRequest()
        request.session = SessionStore(session_key)
        player = auth.get_user(request)
        return (
            cls(player.pk, player.password, session_key) if session_key and isinstance(player, User) else None
        )

    def is_valid(self) -> bool:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(_STILL_VALID, [self.player_id, self.password_hash, self.session_key, now])
            return cursor.fetchone() is not None


def session_mark(session_key: str) -> str:
    """Names a session in messages without being able to open it."""
    return hashlib.sha256(session_key.encode()).hexdigest()


def close_sockets_on_logout(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    if user and request.session.session_key:
        live.send(user.pk, {"type": "logout", "session": session_mark(request.session.session_key)})
