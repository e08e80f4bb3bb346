from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from games.disputes import admin as _disputes  # noqa: F401 - Django finds admins only through here
from games.models import Game
from ledger.admin import ReadOnlyAdmin


@admin.register(Game)
class GameAdmin(ReadOnlyAdmin):
    list_display = ["id", "series", "number", "variant", "version", "dealt_at", "ended_at", "replay"]
    list_filter = ["variant"]
    list_select_related = ["series"]
    search_fields = ["series__challenger__name_key", "series__opponent__name_key"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return super().get_queryset(request).defer("secret", "snapshot")

    def replay(self, game: Game) -> str:
        if not game.ended_at:
            return "In play"
        label = "Real cards" if game.series.real_cards else "Replay"
        return format_html('<a href="{}">{}</a>', reverse("replay", args=[game.pk]), label)
