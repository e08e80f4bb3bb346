"""Released functions that the site no longer needs, each as a thin wrapper over its successor."""

from accounts.models import User
from ledger.models import Series


def cents_won(series: Series, player: User) -> int:
    return series.cents_won_by(player)
