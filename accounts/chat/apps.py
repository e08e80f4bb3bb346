from importlib import import_module

from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "accounts.chat"

    def ready(self) -> None:
        for listeners in ("notices", "personal"):
            import_module(f"{self.name}.{listeners}")
