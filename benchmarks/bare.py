"""The yardsticks: stock Django and Channels under stock daphne, which write one row."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter, URLRouter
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
    CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}},
    **{name: getattr(ours, name) for name in ("ALLOWED_HOSTS", "AUTH_USER_MODEL", "DATABASES", "SECRET_KEY")},
)
pages = get_asgi_application()

from channels.auth import AuthMiddlewareStack  # noqa: E402


class WriteOneRow(AsyncWebsocketConsumer):
    """Sends 4 KB to each socket."""

    async def connect(self) -> None:
        await self.channel_layer.group_add(type(self).__name__, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(type(self).__name__, self.channel_name)

    async def receive(self, text_data: str) -> None:
        await self.scope["user"].notices.acreate(text=text_data)
        await self.channel_layer.group_send(type(self).__name__, {"type": "table", "html": "x" * 4000})

    async def table(self, message: dict) -> None:
        await self.send(message["html"])


class KeepConnection(WriteOneRow):
    """A harder yardstick: Channels' own dispatch closes the database before each message."""

    async def dispatch(self, message: dict) -> None:
        await getattr(self, message["type"].replace(".", "_"))(message)


sockets = URLRouter([path("stock", WriteOneRow.as_asgi()), path("tuned", KeepConnection.as_asgi())])
application = ProtocolTypeRouter({"http": pages, "websocket": AuthMiddlewareStack(sockets)})


def write_one_row(request: Any) -> HttpResponse:
    request.user.notices.create(text=request.POST["text"])
    return HttpResponse(status=204)


urlpatterns = [path("", write_one_row)]
