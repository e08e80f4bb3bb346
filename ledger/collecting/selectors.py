from accounts.models import User
from ledger.balances import balance_between, balances_of
from ledger.collecting.models import WayToPay


def ways_to_pay(debtor: User) -> dict[int, str]:
    """Returns how each player whom `debtor` now owes likes to be paid, by their id, if they have said."""
    creditors = [other for other, cents in balances_of(debtor) if cents < 0]
    return dict(WayToPay.objects.filter(player__in=creditors).values_list("player", "text"))


def way_to_pay(debtor: User, creditor: User) -> str:
    """Returns "" unless `debtor` owes them."""
    text = own_way(creditor)
    return text if text and balance_between(debtor, creditor) < 0 else ""


def own_way(player: User) -> str:
    return WayToPay.objects.filter(player=player).values_list("text", flat=True).first() or ""
