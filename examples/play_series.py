"""Play a series through the API, with nothing but the standard library.

export GINRICKY_TOKEN=$(ginricky token Robot --create)
python examples/play_series.py http://127.0.0.1:8000 --computer easy
"""

import argparse
import json
import os
import time
import uuid
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

RANKS = "A23456789TJQK"


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.root = f"{url.rstrip('/')}/api/v1/"
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, route: str, body: dict | None = None) -> Any:
        """GET, or POST if there is a body. None means that the request was overtaken: look again."""
        data = None if body is None else json.dumps(body).encode()
        for _ in range(20):
            try:
                with urlopen(Request(self.root + route, data, self.headers), timeout=30) as response:
                    return json.load(response)
            except HTTPError as error:
                if error.code == 409:
                    return None
                if error.code not in (429, 502, 503):
                    raise SystemExit(f"{error.code}: {error.read().decode()}") from None
                time.sleep(int(error.headers.get("Retry-After", 1)))
            except OSError:
                time.sleep(1)  # versions and request keys make it safe to send again
        raise SystemExit(f"{self.root} is not answering.")


def friends(card: str, hand: list[str]) -> int:
    """How many other cards could share a set or a run with this one."""
    return sum(
        other[0] == card[0] or (other[1] == card[1] and abs(RANKS.index(other[0]) - RANKS.index(card[0])) < 3)
        for other in hand
        if other != card
    )


def choose(game: dict) -> str:
    hand = game["hand"]
    if game["phase"] == "draw":
        return "pile" if friends(game["pile"][-1], hand) > 2 else "stock"
    if game["outs"]:
        return f"{'declare' if game['variant'] == 'rummy' else 'discard'} {game['outs'][0]}"
    melded = {card for meld in game["melds"] for card in meld}
    worst = min(hand, key=lambda card: (card in melded, friends(card, hand), -RANKS.index(card[0])))
    return f"discard {worst}"


def play(site: Site, terms: dict) -> dict:
    series = site.call("series", terms | {"request_key": str(uuid.uuid4())})
    while series["status"] in ("invited", "active"):
        waiting = site.call(f"games?series={series['id']}&your_turn=true")["items"]
        for game in waiting:
            while game and game["your_turn"]:
                game = site.call(
                    f"games/{game['id']}/moves", {"version": game["version"], "move": choose(game)}
                )
        if not waiting:
            time.sleep(0.2)
            series = site.call(f"series/{series['id']}")
    return series


def main() -> None:
    parser = argparse.ArgumentParser(description="Play a series, with the token in GINRICKY_TOKEN.")
    parser.add_argument("url")
    parser.add_argument("--variant", choices=["ricky", "rummy"], default="ricky")
    parser.add_argument("--opponent", help="a player's name, in place of the computer")
    parser.add_argument("--computer", choices=["easy", "medium", "expert"], default="easy")
    parser.add_argument("--point-stop", type=int, default=30)
    parser.add_argument("--deals", type=int, default=1)
    options = parser.parse_args()

    terms = {"variant": options.variant, "point_stop": options.point_stop, "deals": options.deals}
    terms |= {"opponent": options.opponent} if options.opponent else {"computer": options.computer}
    series = play(Site(options.url, os.environ.get("GINRICKY_TOKEN", "")), terms)
    print(f"Series {series['id']} {series['status']}. Winner: {series['winner'] or 'nobody'}.")
    for name, points in series["totals"].items():
        print(f"{name}: {points}")


if __name__ == "__main__":
    main()
