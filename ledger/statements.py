"""The entries between two players, as one of them reads them. Positive is in that player's favour."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

from django.core.paginator import Page, Paginator
from django.db.models import F, Q, QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import dateformat, timezone

from accounts.models import User
from ginricky.lib import charts, exports
from ginricky.lib.batches import each_of
from ginricky.lib.money import format_money
from ledger.models import Entry

PAGE_LINES = 50


@dataclass(frozen=True)
class Line:
    entry: Entry
    player: User
    balance: int

    @property
    def cents(self) -> int:
        return self.entry.effect_on(self.player)

    @property
    def game(self) -> tuple[int, int] | None:
        """Returns the series' id and the game's number in it."""
        return (score.series_id, score.number) if (score := self.entry.score) else None

    @property
    def url(self) -> str:
        if self.entry.score:
            return self.entry.score.get_absolute_url()
        return reverse("payment", args=[self.entry.payment_id])

    @property
    def title(self) -> str:
        entry = self.entry
        if entry.payment:
            if entry.corrects_id:
                return "Payment reversed"
            return "You paid" if entry.payment.payer_id == self.player.pk else "You were paid"
        assert entry.score
        if entry.corrects_id:
            return "Earlier score taken back" if entry.score.loser_id else "Game voided"
        result = "won" if self.cents > 0 else "lost"
        points = entry.score.points
        size = "a deal" if entry.score.series.deals else f"by {points} point{pluralize(points)}"
        return f"Corrected: {result} {size}" if entry.score.corrects_id else f"{result.title()} {size}"

    @property
    def note(self) -> str:
        """Returns a correction's reason, or a payment's note."""
        return self.entry.reason or (self.entry.payment.note if self.entry.payment else "")


class Statement:
    """Reads every entry's id and amount once, so that its balance, pages and chart agree."""

    def __init__(self, player: User, other: User) -> None:
        self.player = player
        # A union, since each side can then be read from its index alone.
        gains = Entry.objects.filter(debtor=other, creditor=player).values_list("pk", "cents")
        losses = Entry.objects.filter(debtor=player, creditor=other).values_list("pk", -F("cents"))
        rows = sorted(gains.union(losses, all=True), key=itemgetter(0))
        self.ids = [pk for pk, _ in rows]
        self.balances = [0, *accumulate(cents for _, cents in rows)]
        self.balance = self.balances[-1]

    def page(self, number: int | str | None = 1) -> Page:
        """Returns a page of Lines, newest first. A number out of range gives the nearest page."""
        page: Page = Paginator(range(len(self.ids) - 1, -1, -1), PAGE_LINES).get_page(number)
        entries = _with_causes(Entry.objects.all()).in_bulk([self.ids[at] for at in page])
        page.object_list = [Line(entries[self.ids[at]], self.player, self.balances[at + 1]) for at in page]
        return page

    def chart(self) -> charts.Chart | None:
        if not self.ids:
            return None
        # The opening balance of zero is dated by the first entry.
        ids = {at: self.ids[max(at - 1, 0)] for at in charts.shown_positions(self.balances)}
        times = dict(Entry.objects.filter(pk__in=ids.values()).values_list("pk", "created_at"))
        zone = timezone.get_current_timezone()
        return charts.line_chart(
            title="Balance over time",
            x_title="When",
            labels={
                at: dateformat.format(times[pk].astimezone(zone), "j M Y, H:i") for at, pk in ids.items()
            },
            lines={"Your balance": self.balances},
            show=format_money,
        )


def _entries_between(player: User, other: User) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(debtor=player, creditor=other) | Q(debtor=other, creditor=player))


def table(player: User, other: User) -> exports.Export:
    """Returns every line, oldest first, for a download."""
    return exports.Export(_COLUMNS, _all_lines(player, other))


def _all_lines(player: User, other: User) -> Iterator[Line]:
    balance = 0
    for entry in each_of(_with_causes(_entries_between(player, other))):
        balance += entry.effect_on(player)
        yield Line(entry, player, balance)


_COLUMNS: exports.Columns = {
    "entry": lambda line: line.entry.pk,
    "time": lambda line: line.entry.created_at,
    "kind": lambda line: line.entry.kind,
    "description": lambda line: line.title,
    "amount_cents": lambda line: line.cents,
    "balance_cents": lambda line: line.balance,
    "note": lambda line: line.note,
    "series": lambda line: line.game[0] if line.game else None,
    "game": lambda line: line.game[1] if line.game else None,
    "payment": lambda line: line.entry.payment_id,
    "corrects_entry": lambda line: line.entry.corrects_id,
    "corrected_by": lambda line: line.entry.made_by.username if line.entry.made_by else None,
}


def _with_causes(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    return entries.select_related("score__series", "payment", "made_by").only(
        *(field.name for field in Entry._meta.fields),
        *("score__number", "score__points", "score__loser", "score__corrects", "score__series__deals"),
        *("payment__payer", "payment__note", "made_by__username"),
    )
