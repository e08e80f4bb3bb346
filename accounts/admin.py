from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from accounts.models import Invitation, Notice, User
from accounts.names import name_key
from accounts.notifications.inbox import notify
from accounts.web import PlayerRequest
from ginricky.lib.web import absolute_url

_POWERS = ("is_staff", "is_superuser", "groups", "user_permissions")


@admin.register(User)
class PlayerAdmin(auth_admin.UserAdmin):
    fieldsets = [
        (None, {"fields": ["username", "is_active"]}),
        ("Staff", {"fields": _POWERS, "description": "To review disputes: staff status, and Reviewers."}),
        ("Dates", {"fields": ["date_joined", "last_login", "closed_at"]}),
    ]
    list_display = ["username", "email", "is_active", "is_staff", "date_joined"]
    search_fields = ["name_key", "email"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(computer_level="")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return super().get_search_results(request, queryset, name_key(search_term))

    def get_readonly_fields(self, request: Any, obj: User | None = None) -> list[str]:
        return ["date_joined", "last_login", "closed_at", *(() if request.user.is_superuser else _POWERS)]

    def has_change_permission(self, request: Any, obj: User | None = None) -> bool:
        # Or whoever may help players could take over a superuser.
        off_limits = obj and (obj.closed_at or (obj.is_staff and not request.user.is_superuser))
        return not off_limits and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # other players' books name them

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.reset_link))
        # Without Django's page for setting a password, which would not tell its player.
        stock = [url for url in super().get_urls() if url.name != "auth_user_password_change"]
        return [path("<id:player_id>/reset-link/", view, name="accounts_user_reset_link"), *stock]

    def reset_link(self, request: PlayerRequest, player_id: int) -> HttpResponse:
        player = get_object_or_404(self.get_queryset(request), pk=player_id)
        if not self.has_change_permission(request, player):
            raise PermissionDenied
        key = [user_pk_to_url_str(player), default_token_generator.make_token(player)]
        self.log_change(request, player, "Made a password reset link.")
        text = f"{request.user}, an admin, made a link to reset your password."
        notify(player, Notice.Kind.ACCOUNT, text, reverse("account"))
        context = {
            "title": f"Reset link for {player}",
            "link": absolute_url(request, reverse("account_reset_password_from_key", args=key)),
            "days": settings.PASSWORD_RESET_TIMEOUT // 86400,
        }
        return render(request, "admin/reset_link.html", self.admin_site.each_context(request) | context)


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):
    list_select_related = ["made_by", "used_by"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        def link(invitation: Invitation) -> str:
            return (
                "" if invitation.used_by else absolute_url(request, reverse("join", args=[invitation.token]))
            )

        return ["__str__", "note", link, "made_by", "used_by"]

    def save_model(self, request: Any, obj: Invitation, form: Any, change: bool) -> None:
        if not change:
            obj.made_by = request.user
        obj.save()
