from django.urls import path

from games.disputes import views
from games.models import Game
from ledger.models import Payment, Series

urlpatterns = [
    path("disputes/", views.listing, name="disputes"),
    path("disputes/new/game/<id:subject_id>/", views.new, {"model": Game}, name="dispute_game"),
    path("disputes/new/series/<id:subject_id>/", views.new, {"model": Series}, name="dispute_series"),
    path("disputes/new/payment/<id:subject_id>/", views.new, {"model": Payment}, name="dispute_payment"),
    path("disputes/<id:dispute_id>/", views.detail, name="dispute"),
    path("disputes/<id:dispute_id>/concede/", views.concede, name="dispute_concede"),
    path("disputes/<id:dispute_id>/withdraw/", views.withdraw, name="dispute_withdraw"),
]
