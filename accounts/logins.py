"""The login behind a socket, which outlives the request that opened it."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import Exists
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from ginricky.lib import live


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
        player = User.objects.filter(pk=self.player_id, is_active=True, password=self.password_hash)
        session = Session.objects.filter(pk=self.session_key, expire_date__gt=timezone.now())
        return player.filter(Exists(session)).exists()


def session_mark(session_key: str) -> str:
    """Names a session in messages without being able to open it."""
    return hashlib.sha256(session_key.encode()).hexdigest()


def close_sockets_on_logout(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    if user and request.session.session_key:
        live.send(user.pk, {"type": "logout", "session": session_mark(request.session.session_key)})
