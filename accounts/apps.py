from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.urls import register_converter


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "Players"

    def ready(self) -> None:
        from accounts.logins import close_sockets_on_logout
        from accounts.web import IdConverter

        user_logged_out.connect(close_sockets_on_logout)
        register_converter(IdConverter, "id")
