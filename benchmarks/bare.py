"""The yardstick for a move: stock Django under stock daphne, with one view that writes one row."""

from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.urls import path

from ginricky import settings as ours


class OnlyTheModels(AppConfig):
    name = "accounts"


settings.configure(
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[
        f"{__name__}.OnlyTheModels",
        *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")),
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    AUTHENTICATION_BACKENDS=["django.contrib.auth.backends.ModelBackend"],
    **{name: getattr(ours, name) for name in ("ALLOWED_HOSTS", "AUTH_USER_MODEL", "DATABASES", "SECRET_KEY")},
)
application = get_asgi_application()


def write_one_row(request: Any) -> HttpResponse:
    request.user.notices.create(text=request.POST["text"])
    return HttpResponse(status=204)


urlpatterns = [path("", write_one_row)]
