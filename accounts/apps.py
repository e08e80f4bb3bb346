from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "Players"

    def ready(self) -> None:
        from allauth.mfa.signals import authenticator_added

        from accounts.logins import close_sockets_on_logout
        from accounts.second_factor import forget_secret

        user_logged_out.connect(close_sockets_on_logout)
        authenticator_added.connect(forget_secret)
