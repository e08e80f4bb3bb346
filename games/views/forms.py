import re
import unicodedata
from typing import Any
from uuid import uuid4

from django import forms

from accounts.models import User
from games.bots import LEVELS
from games.rules import VARIANTS
from games.services.challenges import find_opponent, terms_for
from ginricky.lib import limits
from ginricky.lib.refusals import Refused
from ledger.terms import DEFAULT_TURN_SECONDS, RANGES, TURN_TIMES, Terms


class TermField(forms.CharField):
    """A whole number as people type it: " 25 ", "1,000", "25¢". Left empty, it is the default."""

    def __init__(self, name: str, **kwargs: Any) -> None:
        self.range = RANGES[name]
        widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
        super().__init__(required=False, initial=self.range.default, widget=widget, **kwargs)

    def clean(self, value: Any) -> int | None:
        typed = unicodedata.normalize("NFKC", super().clean(value)).lower()
        if not typed:
            return None
        found = re.fullmatch(r"\+?(\d{1,9}|\d{1,3}[,.' ]\d{3})(?:[.,]00?)? ?(?:¢|c|cents?)?", typed)
        # "0.250" is a fraction, not two hundred and fifty.
        if found and not re.match(r"0\D", found[1]):
            number = int(re.sub(r"\D", "", found[1]))
            if self.range.low <= number <= self.range.high:
                return number
        raise forms.ValidationError(self.range.rule)


class SeriesForm(forms.Form):
    request_key = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)
    variant = forms.ChoiceField(
        label="Game",
        choices=[(variant.key, variant.title) for variant in VARIANTS.values()],
        initial="ricky",
        widget=forms.RadioSelect,
    )
    point_stop = TermField(
        "point_stop",
        label="Point stop",
        help_text="Dealing stops here. 0 deals just once.",
    )
    deals = TermField("deals", help_text="Whoever wins most takes the match.")
    concurrent_games = TermField("concurrent_games", label="Games at a time", help_text="From 1 to 20.")

    def clean(self) -> dict[str, Any]:
        # The other game's finish line is hidden on the page, so a mistake in it must not block the form.
        if variant := VARIANTS.get(self.cleaned_data.get("variant", "")):
            self.errors.pop("point_stop" if variant.counts_deals else "deals", None)
        return self.cleaned_data

    @property
    def terms(self) -> Terms:
        chosen = {name: self.cleaned_data.get(name) for name in RANGES}
        return terms_for(
            self.cleaned_data["variant"], turn_seconds=self.cleaned_data.get("turn_seconds"), **chosen
        )


class ChallengeForm(SeriesForm):
    opponent = forms.CharField(
        label="Your friend’s name",
        help_text="No account yet? Leave this empty and make a link below.",
        required=False,
        max_length=2 * limits.NAME_LENGTH,
        widget=forms.TextInput({"list": "recent-opponents", "autocapitalize": "none", "autocomplete": "off"}),
    )
    cents_per_point = TermField(
        "cents_per_point",
        label="Stake, in cents",
        help_text="For each point, or each deal in Deal Rummy.",
    )
    turn_seconds = forms.TypedChoiceField(
        label="Time per turn",
        choices=[*TURN_TIMES.items(), ("", "No limit")],
        coerce=int,
        empty_value=None,
        required=False,
        initial=DEFAULT_TURN_SECONDS,
    )

    def clean_opponent(self) -> User | None:
        if "by_link" in self.data:
            return None
        if not self.cleaned_data["opponent"]:
            raise forms.ValidationError("Type your friend’s name, or make a link to send them.")
        try:
            return find_opponent(self.cleaned_data["opponent"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class ComputerForm(SeriesForm):
    opponent = forms.TypedChoiceField(
        label="Level",
        choices=[(level, level.title()) for level in LEVELS],
        coerce=User.objects.computer,
        initial="easy",
        widget=forms.RadioSelect,
    )
