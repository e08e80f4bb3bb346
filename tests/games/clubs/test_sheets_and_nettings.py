import pytest

from games import audit
from games.clubs import crosstable, services, settling
from games.clubs.standings import standings_of
from games.sheets import services as sheets
from ginricky.lib.refusals import Refused
from ledger.models import Netting
from ledger.nettings import services as nettings
from tests.games.clubs.scenes import club_of, on, series_of, started
from tests.support import at_once, handed_in, move, open_games, owe, pay, seated, words


def confirmed(keeper, opponent, *games, **terms):
    return sheets.confirm(player=opponent, sheet_id=handed_in(keeper, opponent, *games, **terms).pk).series


@pytest.fixture
def debts(club, ann, bob, dee):
    """They come to one transfer: Ann pays Dee 7.00."""
    owe(ann, bob, 700)
    owe(bob, dee, 700)


def test_a_sheet_counts_in_the_standings_as_real_cards_with_nothing_to_watch(club, ann, bob, dee, client_of):
    game = confirmed(ann, bob, (ann, 23), (bob, 8)).games.first()
    assert [(each.player, each.games, each.cents) for each in standings_of(club, "ricky")] == [
        (bob, 2, 375),
        (ann, 2, -375),
    ]
    page = words(client_of(dee).get(club.get_absolute_url()))
    assert (page.count("Real cards"), "Replay" in page) == (3, False)  # one is the button for a new sheet
    assert client_of(dee).get(f"/clubs/{club.pk}/games/{game.pk}/").status_code == 404


@pytest.mark.parametrize("turn_seconds", [60, None])
def test_a_sheet_stands_for_a_pairing_and_calls_off_an_untouched_deal(
    club, ann, bob, client_of, turn_seconds
):
    league = started(club, ann, bob, turn_seconds=turn_seconds, cents_per_point=25)
    dealt = series_of(league, ann, bob)
    assert "cents_per_point=25&amp;opponent=Bob" in client_of(ann).get(league.get_absolute_url()).text
    sheet = handed_in(ann, bob, (ann, 23))
    said = words(client_of(bob).get(sheet.get_absolute_url()))
    assert "stands for your pairing in Winter Cup" in said
    assert ("is called off" in said) == bool(dealt) == (turn_seconds is None)
    series = sheets.confirm(player=bob, sheet_id=sheet.pk).series
    confirmed(ann, bob, (bob, 50))
    league.refresh_from_db()
    assert (league.status, series_of(league, ann, bob)) == ("finished", series)
    assert crosstable.winners_of(league, crosstable.table_of(league)) == [bob]
    assert not (dealt and open_games(dealt))
    assert not list(audit.problems())


def test_a_sheet_leaves_alone_a_pairing_on_other_terms_or_under_way(club, ann, bob):
    league = started(club, ann, bob, cents_per_point=25)
    (game,) = open_games(dealt := series_of(league, ann, bob))
    confirmed(ann, bob, (ann, 23), cents_per_point=5)
    confirmed(ann, bob, (ann, 1), variant="rummy")
    move(game, seated(game)[0], "stock")
    confirmed(ann, bob, (ann, 23))
    assert (series_of(league, ann, bob), open_games(dealt)) == (dealt, [game])


def test_settle_up_proposes_once_and_the_page_becomes_a_checklist(
    club, debts, ann, bob, dee, outsider, client_of
):
    page = club.get_absolute_url()
    first, second = (client_of(player).post(f"{page}settle/") for player in (ann, bob))
    netting = Netting.objects.get()
    assert first.url == second.url == netting.get_absolute_url()
    assert "You would get $7.00 from Ann" in words(client_of(dee).get(page))
    for player in (bob, dee):
        nettings.agree(player=player, netting_id=netting.pk)
    checklist = words(client_of(ann).get(page, headers=on(page) | {"HX-Target": "settling"}))
    assert checklist.startswith("Transfers: 0 of 1 done")
    services.join(player=outsider, token=club.token)
    assert "$7.00" not in client_of(outsider).get(page).text
    Netting.objects.update(ended_at=netting.created_at - 2 * settling._LINGERS)
    assert settling.current(club, ann) == [netting]
    pay(ann, dee, 700)
    assert settling.current(club, ann) == []


def test_a_choice_of_players_is_kept_when_it_is_refused(club, debts, ann, bob, dee, outsider, client_of):
    page = client_of(ann).post(f"/clubs/{club.pk}/settle/", {"chosen": 1, "players": [bob.pk, outsider.pk]})
    assert "takes three players or more" in page.text
    assert (f'value="{bob.pk}" checked' in page.text, f'value="{dee.pk}" checked' in page.text) == (
        True,
        False,
    )
    with pytest.raises(Refused, match="Cy is not in Thursday Gin"):
        settling.propose(player=ann, club_id=club.pk, among=[bob, dee, outsider])


def test_leaving_lapses_that_clubs_netting_and_no_other(club, debts, ann, bob, dee, client_of):
    here, elsewhere = (
        settling.propose(player=ann, club_id=each.pk) for each in (club, club_of(ann, bob, dee))
    )
    services.remove(player=ann, club_id=club.pk, other=dee)
    assert [Netting.objects.get(pk=each.pk).status for each in (here, elsewhere)] == ["lapsed", "proposed"]
    assert "because one of its players left" in words(client_of(bob).get(club.get_absolute_url()))


def test_no_netting_is_left_waiting_for_a_member_who_leaves_at_that_moment(
    transactional_db, club, debts, ann, dee
):
    at_once(
        lambda: settling.propose(player=ann, club_id=club.pk),
        lambda: services.leave(player=dee, club_id=club.pk),
    )
    assert not Netting.objects.proposed().exists()
