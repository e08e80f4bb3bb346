"""What a release stored opens whole, and play goes on from it. tests/released/make_site.py made it."""

import gzip
import json

import pytest

from tests.hosting.sites import Player, eventually
from tests.servers import PROJECT

RELEASES = [path.parent for path in PROJECT.glob("tests/released/*/facts.json")]
pytestmark = [
    pytest.mark.names_its_database,
    pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name),
]


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("source", ["its database", "a backup on sqlite", "a backup on postgresql"])
def test_a_site_opens_whole_and_plays_on(new_site, release, source):
    if source == "its database":
        site = new_site("sqlite")
        site.folder.mkdir()
        stored = gzip.decompress((release / "ginricky.sqlite3.gz").read_bytes())
        (site.folder / "ginricky.sqlite3").write_bytes(stored)
    else:
        site = new_site(source.split()[-1])
        site.succeed("restore", release / "site.backup")
    facts = json.loads((release / "facts.json").read_text())
    server, accounts = site.serve(), facts["accounts"]
    ann, zoe = players = [Player(server.url, site.stack, token=account["token"]) for account in accounts]

    for player, account in zip(players, accounts, strict=True):
        for path, then in account["answers"].items():
            assert holds(player.api(path).json(), then), path
    assert eventually(lambda: ann.api(f"games/{facts['computer_to_move']}").json()["your_turn"])
    for game in facts["mid_turn"]:
        ((mover, view),) = [(p, v) for p in players if (v := p.api(f"games/{game}").json())["your_turn"]]
        assert view["phase"] == "discard"
        move = f"discard {view['hand'][0]}"
        assert mover.api(f"games/{game}/moves", version=view["version"], move=move).status_code == 200
    assert zoe.api(f"payments/{facts['payment']}/confirm", method="POST").json()["status"] == "confirmed"

    assert ann.log_in("Ann", server.url).status_code == 302
    assert "It was a fair game." in ann.http.get(f"/disputes/{facts['dispute']}/").text
    assert "OK" in site.succeed("audit")
    assert "Traceback" not in server.log


def test_its_record_verifies(new_site, release):
    assert new_site("sqlite").succeed("verify", release / "record.json").startswith("OK")
