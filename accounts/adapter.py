from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts.models import User
from accounts.names import name_key, tidy_name


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": "That name is taken. Capitals and spaces do not make a name different.",
        "username_password_mismatch": "That name and password do not match.",
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = tidy_name(username)
        User._meta.get_field("username").run_validators(name)
        if not shallow and User.objects.named(name):
            raise self.validation_error("username_taken")
        return name

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        # One spelling for each account, so that they all share its limit on failed logins.
        if typed := credentials.get("username"):
            player = User.objects.named(typed)
            credentials["username"] = player.username if player else name_key(typed)
        return super().authenticate(request, **credentials)
