"""What a dispute puts in its players' inboxes."""

from accounts.models import Notice, User
from accounts.notifications.inbox import notify
from games.disputes import events, wording
from games.disputes.models import Dispute
from ginricky.lib.events import with_the_change


@with_the_change(events.DisputeRaised)
def _raised(event: events.DisputeRaised) -> None:
    _tell_the_other(event, f"{event.by} disputes {wording.subject_of(event.dispute)}. Answer or concede.")


@with_the_change(events.DisputeAnswered)
def _answered(event: events.DisputeAnswered) -> None:
    _tell_the_other(event, f"{event.by} wrote in your dispute about {wording.subject_of(event.dispute)}.")


@with_the_change(events.DisputeWithdrawn)
def _withdrawn(event: events.DisputeWithdrawn) -> None:
    _tell_the_other(event, f"{event.by} withdrew their dispute about {wording.subject_of(event.dispute)}.")


@with_the_change(events.DisputeConceded)
def _conceded(event: events.DisputeConceded) -> None:
    _tell_the_outcome(event.dispute, event.dispute.raised_by, f"{event.by} conceded your dispute.")


@with_the_change(events.DisputeRuledOn)
def _ruled_on(event: events.DisputeRuledOn) -> None:
    dispute = event.dispute
    for player in dispute.players:
        _tell_the_outcome(dispute, player, f"{event.by} ruled on your dispute with {dispute.other(player)}.")


def _tell_the_other(event: events.DisputeChanged, text: str) -> None:
    notify(event.dispute.other(event.by), Notice.Kind.DISPUTE, text, event.dispute.get_absolute_url())


def _tell_the_outcome(dispute: Dispute, player: User, opening: str) -> None:
    text = f"{opening} {wording.outcome_for(player, dispute.ruling)}"
    notify(player, Notice.Kind.RULING, text, dispute.get_absolute_url())
