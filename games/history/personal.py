"""Everything that the site holds about one player, as a document to stream. No open game's cards."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings

from accounts.addresses import addresses_of
from accounts.chat import personal as chat
from accounts.models import User
from games.disputes.models import Dispute
from games.history import rows
from games.history.filters import HistoryFilter
from games.models import Game, Seat
from games.replay.records import record_of
from ginricky.lib.batches import each_of
from ledger import statements
from ledger.balances import balances_of
from ledger.collecting import personal as collecting
from ledger.models import Payment, Series

_ACCOUNT = ("username", "email", "date_joined", "last_login", "time_zone", "four_colour", "wants_email")


def data_of(player: User) -> dict[str, Any]:
    everything = HistoryFilter({})
    finished = Game.objects.filter(seats__player=player, ended_at__isnull=False).select_related("series")
    playing = Seat.objects.filter(player=player, stage=Seat.Stage.PLAYING)
    return {
        "account": _fields(player, *_ACCOUNT),
        "email_addresses": [address._asdict() for address in addresses_of(player)],
        "currency": settings.CURRENCY,
        "api_tokens": list(player.api_tokens.values("label", "created_at", "last_used_at")),
        "inbox": (
            _fields(notice, "text", "created_at", "read_at") for notice in each_of(player.notices.all())
        ),
        "challenges": (
            _fields(series, "id", "challenger", "opponent", "variant", "terms", "status", "created_at")
            for series in each_of(Series.objects.of(player).with_players().filter(started_at=None))
        ),
        "series": rows.series_table(everything.series(player), player).records(),
        "absences": list(player.absences.order_by("pk").values("began_at", "ends_at")),
        "more_time_given": list(player.time_gifts.order_by("pk").values("game", "at", "deadline")),
        "open_games": list(playing.values_list("game", flat=True)),
        "games": rows.games_table(everything.games(player)).records(),
        "records": map(record_of, each_of(finished.prefetch_related("moves", "seats__player"), size=50)),
        "statements": (
            {
                "opponent": other.username,
                "balance_cents": cents,
                "items": statements.table(player, other).records(),
            }
            for other, cents in balances_of(player)
        ),
        "payments": _payments(player),
        "disputes": _disputes(player),
        **collecting.data_of(player),
        **chat.data_of(player),
    }


def _payments(player: User) -> Iterator[dict[str, Any]]:
    for payment in each_of(Payment.objects.of(player).with_players().prefetch_related("steps__by")):
        yield {
            **_fields(payment, "id", "payer", "receiver", "cents", "note", "status", "created_at"),
            "steps": [_fields(step, "kind", "by", "at", "reason") for step in payment.steps.all()],
        }


def _disputes(player: User) -> Iterator[dict[str, Any]]:
    for dispute in each_of(Dispute.objects.of(player).for_display()):
        ruling = getattr(dispute, "ruling", None)
        yield {
            **_fields(
                dispute, "id", "subject", "raised_by", "against", "reason", "remedy", "status", "created_at"
            ),
            "replies": [_fields(reply, "author", "text", "created_at") for reply in dispute.conversation()],
            "ruling": _fields(ruling, "made_by", "remedy", "reason", "created_at") if ruling else None,
        }


def _fields(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
