from django.urls import path

from ledger import views

urlpatterns = [
    path("balances/", views.balances, name="balances"),
]
