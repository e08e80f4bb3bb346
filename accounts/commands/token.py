"""Print a new API token for a player."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the player")
    parser.add_argument("--create", action="store_true", help="make the account if there is none")
    parser.add_argument("--label", default="Command line", help="shown on the account page")
    parser.add_argument("--replace", action="store_true", help="revoke the player's other tokens")


def run(options: argparse.Namespace) -> None:
    from ginricky.hosting.startup import open_database, require_site

    if not options.create:
        require_site("with players")
    open_database()
    from django.core.exceptions import ValidationError
    from django.db import transaction

    from accounts import tokens
    from accounts.models import User
    from ginricky.lib.refusals import Refused

    try:
        with transaction.atomic():
            find = User.objects.named_or_new if options.create else User.objects.named
            if not (player := find(options.name)):
                raise SystemExit(f"Nobody is called {options.name[:40]!r}. Add --create to make the account.")
            if options.replace:
                player.api_tokens.all().delete()
            token = tokens.issue(player=player, label=options.label)
    except tokens.TooManyTokens as refusal:
        raise SystemExit(f"{refusal} Use the account page, or add --replace to revoke them all.") from None
    except Refused as refusal:
        raise SystemExit(str(refusal)) from None
    except ValidationError as error:
        raise SystemExit(" ".join(error.messages)) from None
    print(token)
