from dataclasses import dataclass

from accounts.models import User


@dataclass(frozen=True)
class AccountClosed:
    """Whoever keeps something private of this player's listens `with_the_change`, and erases it."""

    player: User
