from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings

from accounts.middleware import time_zones
from accounts.models import User


def _ask_for_name(field: Any) -> None:
    field.label = "Name"
    field.widget.attrs |= {"autofocus": True, "autocapitalize": "none", "spellcheck": "false"}


def _drop_placeholders(form: forms.Form) -> None:
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)


class LoginForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _ask_for_name(self.fields["login"])
        _drop_placeholders(self)


class SignupForm(allauth.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _ask_for_name(self.fields["username"])
        _drop_placeholders(self)
        self.order_fields(["username", "password1", "email"])
        self.fields["username"].help_text = "What your friends will see, and challenge you by."
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["email"].help_text = "Only for a forgotten password, and reminders if you ask for them."


def _time_zone_choices() -> list[tuple[str, str]]:
    return [("", "Follow this device"), *((zone, zone.replace("_", " ")) for zone in sorted(time_zones()))]


class PreferencesForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices=_time_zone_choices, required=False)

    class Meta:
        model = User
        fields = ["time_zone", "four_colour", "needs_pointers", "wants_email"]
        labels = {"needs_pointers": "Show pointers in my next game", "wants_email": "Send me mail"}
        help_texts = {
            "four_colour": "Blue diamonds and green clubs.",
            "wants_email": "For challenges, and turns about to run out. It needs a confirmed email address.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.HAS_MAIL:
            del self.fields["wants_email"]
