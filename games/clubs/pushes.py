"""Which open pages each event sends news to."""

from games.clubs import audience, events
from games.clubs.models import Membership
from games.services.events import AllResigned, GameMoved
from ginricky.lib import news
from ginricky.lib.events import after_commit
from ginricky.lib.news import Topic
from ledger.events import OfferChanged, SeriesAdvanced


def _tell_members(club_id: int, *others: int) -> None:
    members = Membership.objects.current().filter(club=club_id).values_list("player", flat=True)
    news.tell([Topic.CLUBS], *{*members, *others})


@after_commit(events.ClubChanged)
def _club_changed(event: events.ClubChanged) -> None:
    _tell_members(event.club.pk, *([event.player.pk] if isinstance(event, events.Left) else []))


@after_commit(events.LeagueChanged)
def _league_changed(event: events.LeagueChanged) -> None:
    _tell_members(event.league.club_id)


@after_commit(OfferChanged, SeriesAdvanced)
def _series_changed(event: OfferChanged | SeriesAdvanced) -> None:
    players = filter(None, (event.series.challenger_id, event.series.opponent_id))
    news.tell([Topic.CLUBS], *audience.of("player", *players))


@after_commit(GameMoved)
def _game_moved(event: GameMoved) -> None:
    if not any(seat.player.is_computer for seat in event.position.seats):
        news.tell([Topic.WATCHED], *audience.of("game", event.position.game.pk))


@after_commit(AllResigned)
def _all_resigned(event: AllResigned) -> None:
    news.tell([Topic.CLUBS], *audience.of("player", event.by.pk))
    news.tell([Topic.WATCHED], *{viewer for game in event.game_ids for viewer in audience.of("game", game)})
