"""Serve a throwaway site with played series, a club, payments and a dispute."""

import argparse
import os
import secrets
from tempfile import TemporaryDirectory

from ginricky.commands import serve
from ginricky.hosting import throwaway

add_arguments = serve.add_arguments


def run(options: argparse.Namespace) -> None:
    with TemporaryDirectory(prefix="ginricky-demo-", ignore_cleanup_errors=True) as folder:
        # Before Django reads any of it, so that nothing of a real site can be reached.
        throwaway.use_only(folder)
        os.environ["GINRICKY_COOKIE_PREFIX"] = f"demo{options.port}_"
        os.environ["DJANGO_SETTINGS_MODULE"] = "ginricky.settings"
        from ginricky.hosting.startup import open_database

        print("The computer players are playing some games for you to look at…", flush=True)
        open_database()
        from games.commands.demo_site import populate

        password = secrets.token_hex(5)
        logins = [f"{role:8}name {name}, password {password}" for role, name in populate(password).items()]
        serve.serve(
            options.host, options.port, "\n".join([*logins, "All of it is deleted when you stop it."])
        )
