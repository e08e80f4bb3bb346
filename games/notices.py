"""What series and games put in their players' inboxes."""

from accounts.models import Notice, User
from accounts.notifications.inbox import mark_read, notify
from games.rules import VARIANTS
from games.services.events import TurnRunningOut
from ginricky.lib.events import with_the_change
from ginricky.lib.money import format_money
from ledger import events
from ledger.models import Series


@with_the_change(events.ChallengeSent)
def _challenged(event: events.ChallengeSent) -> None:
    series = event.series
    if series.opponent:
        text = f"{event.by} challenges you to {VARIANTS[series.variant].title}: {series.terms}."
        notify(series.opponent, Notice.Kind.CHALLENGE, text, series.get_absolute_url())


@with_the_change(events.ChallengeAccepted, events.ChallengeDeclined, events.ChallengeWithdrawn)
def _no_longer_waits(event: events.OfferChanged) -> None:
    if event.series.opponent:
        mark_read(event.series.opponent, url=event.series.get_absolute_url())


@with_the_change(events.ChallengeAccepted)
def _accepted(event: events.ChallengeAccepted) -> None:
    _tell_the_other(event, f"{event.by} accepted your challenge.")


@with_the_change(events.ChallengeDeclined)
def _declined(event: events.ChallengeDeclined) -> None:
    _tell_the_other(event, f"{event.by} declined your challenge.")


@with_the_change(events.StopOffered)
def _offered_to_stop(event: events.StopOffered) -> None:
    _tell_the_other(event, f"{event.by} offers to stop your series.")


@with_the_change(events.SeriesEnded)
def _ended(event: events.SeriesEnded) -> None:
    series = event.series
    if series.status == Series.Status.ENDED:  # of a voided one, its ruling tells
        for player in series.players:
            notify(player, Notice.Kind.SERIES, _farewell(series, player), series.get_absolute_url())


@with_the_change(TurnRunningOut)
def _running_out(event: TurnRunningOut) -> None:
    seat, game = event.seat, event.seat.game
    text = (
        f"Your turn against {seat.opponent} is running out: "
        f"under {event.hours} hours are left in {VARIANTS[game.variant].title} game {game.number}."
    )
    notify(seat.player, Notice.Kind.TURN, text, game.get_absolute_url())


def _tell_the_other(event: events.OfferChanged, text: str) -> None:
    notify(event.series.other(event.by), Notice.Kind.SERIES, text, event.series.get_absolute_url())


def _farewell(series: Series, player: User) -> str:
    verb = "tied" if series.winner is None else "won" if series.winner == player else "lost"
    cents = series.cents_won_by(player)
    money = f" You are {'up' if cents > 0 else 'down'} {format_money(abs(cents))}." if cents else ""
    return f"You {verb} your series with {series.other(player)}.{money}"
