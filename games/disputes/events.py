"""What happens in a dispute, as announced through ginricky.lib.events."""

from dataclasses import dataclass

from accounts.models import User
from games.disputes.models import Dispute


@dataclass(frozen=True)
class DisputeChanged:
    dispute: Dispute
    by: User


class DisputeRaised(DisputeChanged): ...


class DisputeAnswered(DisputeChanged): ...


class DisputeWithdrawn(DisputeChanged): ...


class DisputeConceded(DisputeChanged): ...


class DisputeRuledOn(DisputeChanged): ...


class DisputeSettled(DisputeChanged):
    """It closed by itself, after something that `by` did elsewhere."""
