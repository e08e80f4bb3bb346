"""Run in a release's checkout, with a folder: saves there a small site, and what that release says of it."""

import gzip
import json
import os
import sys
from pathlib import Path
from tempfile import mkdtemp


def main(folder):
    from ginricky.hosting.startup import open_database

    open_database()
    from allauth.account.models import EmailAddress
    from django.db import connection
    from django.test import Client

    from accounts import tokens
    from accounts.models import User
    from games.disputes import services as disputes
    from games.replay.records import record_of
    from ginricky.hosting.backups.save import save
    from ledger import payments
    from tests import support

    ann, zoe = support.make_player("Ann"), support.make_player("Zoë 李", wants_email=True)
    EmailAddress.objects.create(user=zoe, email="zoe@example.com", verified=True)
    series = support.start_series(ann, zoe, concurrent_games=3, cents_per_point=25, point_stop=1000)
    first, second, ricky = support.open_games(series)
    for game in (first, second):
        support.play_out(game)
    (rummy,) = support.open_games(support.start_series(zoe, ann, "rummy", cents_per_point=100))
    for game in (ricky, rummy):
        for _ in range(3):
            support.move(game, *support.good_move(game, "easy"))
    support.arrange(rummy, ann, "rank")
    computer = support.start_series(ann, User.objects.computer("medium"), concurrent_games=2)
    support.invite(ann, zoe, turn_seconds=86400)
    support.pay(ann, zoe, 1250, note='=2+3, "é"\n🂡')
    payments.decline(player=ann, payment_id=support.pay(zoe, ann, 300, confirmed=False).pk)
    waiting = support.pay(ann, zoe, 75, confirmed=False, note="ref 7781")
    support.rule(support.make_reviewer("Rey"), support.dispute(ann, first, "void_game"), "void_game")
    dispute = support.dispute(zoe, second, "void_game")
    disputes.reply(player=ann, dispute_id=dispute.pk, text="It was a fair game.")

    accounts = []
    for player in (ann, zoe):
        token, browser = tokens.issue(player=player, label="sample"), Client(headers={"Host": "localhost"})
        paths = [f"series/{series.pk}", f"games/{ricky.pk}", f"games/{rummy.pk}", f"games/{second.pk}/record"]
        answers = {
            path: browser.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {token}"}).json()
            for path in (*paths, "balances", "payments")
        }
        accounts.append({"name": player.username, "token": token, "answers": answers})
    facts = {
        "accounts": accounts,
        "mid_turn": [ricky.pk, rummy.pk],
        "computer_to_move": next(game.pk for game in support.open_games(computer) if game.computer_due_at),
        "payment": waiting.pk,
        "dispute": dispute.pk,
    }
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    (folder / "record.json").write_text(json.dumps(record_of(second), indent=1) + "\n")
    save(folder / "site.backup")
    connection.cursor().execute("VACUUM INTO %s", [copy := f"{os.environ['GINRICKY_DATA']}/copy"])
    (folder / "ginricky.sqlite3.gz").write_bytes(gzip.compress(Path(copy).read_bytes()))


if __name__ == "__main__":
    os.environ |= {"GINRICKY_DATA": mkdtemp(), "DATABASE_URL": ""}
    os.environ["DJANGO_SETTINGS_MODULE"] = "ginricky.settings"
    main(Path(sys.argv[1]))
