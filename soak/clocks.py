"""Simulated players go away, come back and give each other more time, all while they play."""

import asyncio
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from soak.client import Client
from soak.players import Pair


async def move_clocks(pair: Pair) -> None:
    while pair.is_playing:
        one, other = pair.random.sample(pair.players, 2)
        await _give_time(pair, one, other)
        await _go_or_come_back(pair, other)
        await asyncio.sleep(2 * pair.random.random())


async def _give_time(pair: Pair, giver: Client, other: Client) -> None:
    for view in (await giver.api("games?status=open&your_turn=false"))["items"]:
        if view["opponent"] == other.name:
            path, key = f"games/{view['id']}/more-time", str(uuid4())
            # Refused if the turn or the game has ended meanwhile.
            answers = await giver.api_answers(path, {"request_key": key}, expect=(200, 409, 422))
            if any(answer.is_success for answer in answers):
                pair.journal.time_gifts[key] = view["id"]
            return


async def _go_or_come_back(pair: Pair, player: Client) -> None:
    journal = pair.journal
    if player.name in journal.away and pair.random.random() < 0.6:
        await player.api("me/away", {"until": None})
        del journal.away[player.name]
    else:
        until = str(datetime.now(UTC).date() + timedelta(days=pair.random.randint(2, 20)))
        await player.api("me/away", {"until": until})
        journal.away[player.name] = until
    journal.counts["changes of being away"] += 1
