from django import template

from accounts.models import User
from ledger.models import Netting
from ledger.nettings.reading import Reading

register = template.Library()


@register.filter
def read_by(netting: Netting, player: User) -> Reading:
    return Reading(netting, player)
