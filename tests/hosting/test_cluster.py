"""Several processes on one site."""

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.sites import WAIT, Player, ask, eventually, hear, refusal
from tests.servers import free_port

pytestmark = pytest.mark.names_its_database


@pytest.fixture
def cluster(new_site, redis):
    return new_site("postgresql", REDIS_URL=redis.url)


def two_servers(site):
    return [server.wait_until_ready() for server in (site.launch(), site.launch())]


def test_players_on_different_processes_see_each_others_moves_and_logouts(cluster):
    one, other = two_servers(cluster.fill())
    players = [cluster.player(0, one), cluster.player(1, other)]
    sockets = [player.socket() for player in players]
    for version, seat in enumerate((0, 0, 1, 1), 1):
        ask(sockets[seat], type="move", game=cluster.game, **players[seat].next_move(cluster.game))
        frame = hear(sockets[1 - seat], f'data-version="{version}"')
        hands = [players[each].api(f"games/{cluster.game}").json()["hand"] for each in (1 - seat, seat)]
        assert all(f'data-card="{card}"' in frame for card in hands[0])
        assert not any(f'data-card="{card}"' in frame for card in hands[1])

    cluster.player(0, other).post("/accounts/logout/")
    with pytest.raises(ConnectionClosed, match="4401"):
        hear(sockets[0], "nothing more")


def test_each_computer_move_is_made_once_with_two_processes_competing_for_it(cluster):
    servers = two_servers(cluster.fill())
    players = [cluster.player(0, server) for server in servers]
    series = [
        player.api("series", variant="ricky", computer="easy", concurrent_games=20).json()
        for player in players
    ]
    games = f"series_id IN ({series[0]['id']}, {series[1]['id']}) AND number <= 20"
    assert eventually(lambda: not cluster.sql("SELECT 1 FROM games_game WHERE computer_due_at IS NOT NULL"))
    # The computer starts every other game: one draw and one discard in each, and nothing in the rest.
    logged = "(SELECT COUNT(*) FROM games_loggedmove WHERE game_id = games_game.id)"
    made = cluster.sql(f"SELECT version, {logged} FROM games_game WHERE {games}")
    assert sorted(made) == [(0, 0)] * 20 + [(2, 2)] * 20
    assert "OK" in cluster.succeed("audit")
    assert not any("Traceback" in server.log for server in servers)


def test_processes_that_start_together_migrate_once_and_share_one_key(cluster):
    servers = [cluster.launch() for _ in range(3)]
    for server in servers:
        assert "Traceback" not in server.wait_until_ready().log
    applied = cluster.sql("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied))
    cluster.succeed("migrate", "--check")
    assert eventually(lambda: len(cluster.sql(SERVERS)) == 3)
    assert len(set(cluster.sql(SERVERS))) == 1


SERVERS = """
    SELECT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'ginricky server%'
"""


def test_failed_logins_are_counted_across_processes(cluster):
    servers = two_servers(cluster.fill())
    visitors = [Player(server.url, cluster.stack, headers={"Host": "localhost"}) for server in servers]
    for attempt in range(5):
        visitor = visitors[attempt % 2]
        visitor.http.get("/accounts/login/")
        assert "do not match" in visitor.post("/accounts/login/", login="Ann", password="wrong").text
    assert "Too many failed" in visitors[1].log_in("Ann", "http://localhost").text


@pytest.mark.parametrize(
    ("database", "reason"), [("sqlite", "would not see moves"), ("postgresql", "Without Redis")]
)
def test_a_second_server_is_refused_until_the_first_is_gone(new_site, database, reason):
    site = new_site(database)
    first = site.serve()
    line = refusal(site.run("serve", "--port", free_port()))
    assert reason in line
    assert "DATABASE_URL and REDIS_URL" in line
    assert httpx.get(f"{first.url}/healthz", trust_env=False, timeout=WAIT).is_success
    first.kill()
    site.serve()


def test_a_process_with_another_secret_key_is_refused(cluster):
    cluster.serve()
    line = refusal(cluster.run("serve", "--port", free_port(), GINRICKY_SECRET_KEY="another key " * 5))
    assert "GINRICKY_SECRET_KEY" in line
