"""Who may act as staff."""

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib.auth.models import AnonymousUser

from accounts.models import User


def lacks_second_factor(user: User | AnonymousUser) -> bool:
    return settings.STAFF_NEED_SECOND_FACTOR and user.is_staff and not is_mfa_enabled(user, ["totp"])


def acts_as_staff(user: User | AnonymousUser) -> bool:
    return user.is_active and user.is_staff and not lacks_second_factor(user)
