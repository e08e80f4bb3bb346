from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        from ginricky.lib.append_only import install_guards

        import_module("ledger.notices")  # it listens for events
        post_migrate.connect(install_guards)
