from django.apps import AppConfig
from django.urls import register_converter

from ginricky.lib.web import IdConverter


class SiteConfig(AppConfig):
    name = "ginricky"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
