from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from ginricky import installable, views

admin.site.site_header = admin.site.site_title = "Gin Ricky admin"
# Staff log in like everyone else, with its rate limits and second factor.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("games.urls")),
    path("", include("ledger.urls")),
    path("", include("accounts.urls")),
    path("api/v1/", include("games.api.urls")),
    path("admin/", admin.site.urls),
    path("healthz", views.health, name="health"),
    path("manifest.webmanifest", installable.manifest, name="manifest"),
    path("service-worker.js", installable.service_worker, name="service_worker"),
    path("offline/", installable.offline, name="offline"),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
