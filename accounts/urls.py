from django.urls import include, path

from accounts import views

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/", include("allauth.urls")),
    path("inbox/", views.inbox, name="inbox"),
]
