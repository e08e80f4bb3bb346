from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "Players"

    def ready(self) -> None:
        from accounts.logins import close_sockets_on_logout

        user_logged_out.connect(close_sockets_on_logout)
