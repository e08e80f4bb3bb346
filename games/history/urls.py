from django.urls import path

from games.history import views

urlpatterns = [
    path("history/", views.games, name="history"),
    path("history/series/", views.series, name="history_series"),
    path("history/statistics/", views.statistics, name="statistics"),
    path("history/against/<id:other_id>/", views.head_to_head, name="head_to_head"),
    *(
        path(f"history/{what}.{form}", views.download, {"what": what, "form": form}, name=f"{what}_{form}")
        for what in ("games", "series")
        for form in ("csv", "json", "xlsx")
    ),
]
