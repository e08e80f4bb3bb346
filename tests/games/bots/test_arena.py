import argparse
import json

import pytest

from games.bots.arena import Game, Match, summarise
from games.commands import arena


def run(capsys, *words):
    parser = argparse.ArgumentParser()
    arena.add_arguments(parser)
    arena.run(parser.parse_args(words))
    return capsys.readouterr()


def figures(capsys, *words):
    printed = json.loads(run(capsys, "ricky", *words, "--json").out)
    assert printed.pop("mean_think_ms") >= 0
    assert printed.pop("opponent_mean_think_ms") >= 0
    return printed


def game(net_points):
    return Game(net_points > 0, net_points < 0, net_points, moves=(10, 20), think_seconds=(0.02, 0.01))


def test_the_seed_alone_decides_the_games(capsys):
    match = ("expert", "medium", "--deals", "7")
    alone = figures(capsys, *match, "--seed", "5", "--jobs", "1")
    assert alone["games"] == 14
    assert figures(capsys, *match, "--seed", "5", "--jobs", "2") == alone
    assert figures(capsys, *match, "--seed", "6", "--jobs", "1")["net_points"] != alone["net_points"]


def test_a_player_against_itself_is_level_on_every_deal():
    pairs = list(Match("ricky", "medium", "medium", deals=5, seed=1).play())
    assert any(first.net_points for first, _ in pairs)
    assert all(first.net_points == -second.net_points for first, second in pairs)


def test_swapping_the_players_turns_the_figures_round():
    there, back = (
        summarise(Match("ricky", *pair, 10, 2).play()) for pair in [("easy", "medium"), ("medium", "easy")]
    )
    assert there.net_points == -back.net_points != 0
    assert (there.wins, there.losses) == (back.losses, back.wins)


def test_the_winner_gains_the_losers_points():
    games = [game for pair in Match("ricky", "easy", "medium", 10, 3).play() for game in pair]
    assert {(game.won, game.lost, game.net_points > 0) for game in games} == {
        (True, False, True),
        (False, True, False),
    }


def test_the_interval_is_over_deals():
    result = summarise([(game(30), game(-26)), (game(12), game(0))])
    assert (result.wins, result.losses, result.draws, result.win_rate) == (2, 1, 1, 0.5)
    assert result.net_points == 4
    assert result.net_points_ci95 == pytest.approx(1.96 * 2, abs=0.001)  # the deals' means are 2 and 6
    assert (result.mean_think_ms, result.opponent_mean_think_ms) == pytest.approx((2, 0.5))


def test_one_deal_has_no_interval(capsys):
    assert figures(capsys, "easy", "easy", "--deals", "1")["net_points_ci95"] is None


def test_the_report_is_plain_text_with_no_bar_off_a_terminal(capsys):
    out, err = run(capsys, "Ricky", "EASY", "easy", "--deals", "3")
    assert out.startswith("Gin Ricky: easy against easy, 3 deals from both seats, seed 0\n")
    assert "+0.00 a game ± 0.00" in out
    assert err == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("poker easy easy", "invalid choice: 'poker'"),
        ("ricky easy hard", "invalid choice: 'hard'"),
        ("ricky easy easy --deals 0", "from 1 to 100,000"),
        ("ricky easy easy --deals 100001", "from 1 to 100,000"),
        ("ricky easy easy --deals many", "'many' is not a whole number"),
        ("ricky easy easy --jobs 0", "from 1 to 60"),
    ],
)
def test_bad_arguments_name_the_cause(capsys, words, cause):
    with pytest.raises(SystemExit):
        run(capsys, *words.split())
    assert cause in capsys.readouterr().err
