from django.urls import include, path
from django.views.generic import TemplateView

from games.views import account, lobby, series, table

urlpatterns = [
    path("", lobby.home, name="home"),
    path("rules/", lobby.rules, name="rules"),
    path("rules/<slug:variant>/", lobby.rules, name="rules"),
    path("fairness/", TemplateView.as_view(template_name="rules/fairness.html"), name="fairness"),
    path("challenge/", lobby.challenge, name="challenge"),
    path("computer/", lobby.play_computer, name="play_computer"),
    path("invite/<slug:token>/", lobby.invitation, name="invitation"),
    path("series/<id:series_id>/", series.detail, name="series"),
    *(
        path(f"series/<id:series_id>/{action}/", series.act, {"action": action}, name=f"series_{action}")
        for action in series.ACTIONS
    ),
    path("live/", table.live, name="live"),
    path("games/next/", table.next_waiting, name="next_waiting"),
    path("games/<id:game_id>/", table.game, name="game"),
    path("games/<id:game_id>/move/", table.plain_form, {"kind": "move"}, name="move"),
    path("games/<id:game_id>/arrange/", table.plain_form, {"kind": "arrange"}, name="arrange"),
    path("games/<id:game_id>/hint/", table.hint, name="hint"),
    path("games/<id:game_id>/move-on/", table.move_on, name="move_on"),
    path("accounts/data.json", account.download, name="my_data"),
    path("accounts/close/", account.close, name="close_account"),
    path("", include("games.history.urls")),
    path("", include("games.replay.urls")),
    path("", include("games.disputes.urls")),
]
