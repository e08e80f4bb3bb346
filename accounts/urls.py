from django.urls import include, path

from accounts import views
from accounts.notifications import views as notifications

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/tokens/", views.new_token, name="new_token"),
    path("accounts/tokens/<id:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("accounts/", include("allauth.urls")),
    path("inbox/", notifications.inbox, name="inbox"),
    path("join/<slug:token>/", views.join, name="join"),
    path("unsubscribe/<str:key>/", notifications.unsubscribe, name="unsubscribe"),
]
