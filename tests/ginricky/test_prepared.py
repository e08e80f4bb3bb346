"""A prepared query returns what the ORM would, and a remembered part of a page holds nobody's data."""

import pytest
from django.db.models import Count, Max
from django.template import Context, Template

from games.models import Seat
from games.selectors import seats_of
from ginricky.lib.prepared import prepared
from ledger.models import Series
from tests.support import lose, open_games, start_series


def contents(seat):
    """The values of every row that came with it."""
    series = seat.game.series
    rows = (seat, seat.game, seat.game.score, series, series.challenger, series.opponent)
    return [row and vars(row) | {"_state": row._state.db} for row in rows]


@pytest.fixture
def games(ann, bob):
    games = open_games(start_series(ann, bob, concurrent_games=3, cents_per_point=5))
    lose(games[0], ann)
    return games


def test_models_come_as_from_the_orm_for_each_player_and_number_of_ids(
    ann, bob, games, django_assert_num_queries
):
    def seats(player_id, *game_ids):
        return seats_of(player_id).filter(game__in=game_ids).defer("game__secret").order_by("game")

    fetch = prepared(seats)
    for player in (ann, bob):
        for count in (1, 3):
            ids = [player.pk, *(game.pk for game in games[:count])]
            assert len(fetch(*ids)) == count
            with django_assert_num_queries(2):
                assert list(map(contents, fetch(*ids))) == list(map(contents, seats(*ids)))


def test_tuples_come_as_from_the_orm(ann, games):
    def stages(player_id):
        own = Seat.objects.filter(player=player_id).values_list("stage").order_by("stage")
        return own.annotate(Count("pk"), Max("game__ended_at"))

    assert prepared(stages)(ann.pk) == list(stages(ann.pk)) != []


def test_it_is_built_once_for_each_keyword_and_read_afresh(ann, bob):
    built = []

    @prepared
    def newest(player_id, *, most):
        built.append(most)
        return Series.objects.of(player_id).order_by("-pk")[:most]

    assert newest(ann.pk, most=1) == []
    first, second = start_series(ann, bob), start_series(ann, bob)
    assert (newest(bob.pk, most=1), newest(ann.pk, most=2)) == ([second], [second, first])
    assert built == [1, 2]


@pytest.mark.parametrize(
    "build", [lambda: Seat.objects.prefetch_related("game"), lambda: Series.objects.annotate(Max("pk"))]
)
def test_what_it_would_leave_out_is_refused(build):
    with pytest.raises(TypeError, match="cannot prefetch"):
        prepared(build)()


def test_a_part_drawn_once_sees_no_variables_and_is_remembered():
    page = Template("{% load site %}{{ name }} {% once %}[{{ name }}]{% lorem 9 w random %}{% endonce %}")
    anns, bobs = (page.render(Context({"name": name})) for name in ("Ann", "Bob"))
    assert anns.startswith("Ann []")
    assert bobs == anns.replace("Ann", "Bob")
