from django.urls import path

from games.coach.views import luck, practice, sharing

urlpatterns = [
    path("games/<id:game_id>/review/", luck.review, name="review"),
    path("games/<id:game_id>/luck/", luck.of_game, name="game_luck"),
    path("series/<id:series_id>/luck/", luck.of_series, name="series_luck"),
    path("history/progress/", luck.progress, name="progress"),
    path("practise/", practice.next_up, name="practise"),
    path("practise/games/<id:game_id>/<id:number>/", practice.own_mistake, name="practise_mistake"),
    path("practise/<slug:variant>/<id:number>/", practice.computers_mistake, name="practise_position"),
    path("games/<id:game_id>/share/", sharing.links, name="share"),
    path("games/<id:game_id>/share/<slug:token>/name/", sharing.allow_name, name="share_name"),
    path("games/<id:game_id>/share/<slug:token>/revoke/", sharing.revoke, name="share_revoke"),
    path("shared/<slug:token>/", sharing.shared, name="shared"),
    path("shared/<slug:token>/<id:number>/", sharing.shared, name="shared"),
]
