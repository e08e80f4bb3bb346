"""Challenges by link, which are also invitations to the site."""

from django.db.models import QuerySet

from ledger.models import Series


def ended_tokens() -> QuerySet:
    """Returns a query for the tokens of those that were taken or withdrawn."""
    by_link = Series.objects.filter(link_token__isnull=False)
    return by_link.exclude(status=Series.Status.INVITED, opponent=None).values("link_token")
