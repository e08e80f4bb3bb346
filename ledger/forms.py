from collections.abc import Callable
from typing import Any
from uuid import uuid4

from django import forms

from ginricky.lib import limits
from ginricky.lib.refusals import Refused
from ledger.amounts import parse_amount
from ledger.payments import tidy_note

LARGEST_ID = 2**63 - 1


class PaymentForm(forms.Form):
    payer = forms.ChoiceField(
        label="Who paid?",
        choices=[("me", "I paid them"), ("them", "They paid me")],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose who paid."},
    )
    amount = forms.CharField(
        widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}),
        error_messages={"required": "Type the amount, like 12.50."},
    )
    note = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=f"Optional, up to {limits.NOTE_LENGTH} characters. You both see it.",
    )
    request_key = forms.UUIDField(
        initial=uuid4,
        widget=forms.HiddenInput,
        error_messages=dict.fromkeys(["required", "invalid"], "The form was incomplete. Send it again."),
    )
    last_seen = forms.IntegerField(
        required=False, min_value=0, max_value=LARGEST_ID, widget=forms.HiddenInput
    )

    def clean_amount(self) -> int:
        return self._read("amount", parse_amount)

    def clean_note(self) -> str:
        return self._read("note", tidy_note)

    def _read(self, name: str, reader: Callable[[str], Any]) -> Any:
        try:
            return reader(self.cleaned_data[name])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def renew(self, last_seen: int) -> None:
        """Keep what was typed, but let the next sending count as a new payment."""
        self.data = {**dict(self.data.items()), "request_key": uuid4(), "last_seen": last_seen}


class SettleForm(forms.Form):
    cents = forms.IntegerField(widget=forms.HiddenInput)
    request_key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
