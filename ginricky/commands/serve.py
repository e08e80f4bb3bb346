"""Migrate the database and serve the site."""

import argparse
import socket
import sys

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def port_number(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other devices in (default: %(default)s)"
    )
    parser.add_argument("--port", default=8000, type=port_number, help="default: %(default)s")


def run(options: argparse.Namespace) -> None:
    serve(options.host, options.port, f"To make an admin: {sys.argv[0]} createsuperuser")


def serve(host: str, port: int, advice: str) -> None:
    from django.conf import settings

    from ginricky.startup import open_database, sole_server

    if host not in LOOPBACK and not settings.PUBLIC_URL:
        # Nobody can list the names that a home network gives this machine.
        settings.ALLOWED_HOSTS = ["*"]
    with sole_server():
        open_database()
        from ginricky.server import SiteServer

        def greet() -> None:
            print(f"Gin Ricky is at {settings.PUBLIC_URL or _address(host, port)}", flush=True)
            print(f"Its data is in {settings.DATA_DIR}\n{advice}", flush=True)

        SiteServer(host, port, greet).run()


def _address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        return f"http://127.0.0.1:{port}/ and, from other devices, http://{_network_name()}:{port}/"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _network_name() -> str:
    import psutil

    for addresses in psutil.net_if_addrs().values():
        for address in addresses:
            if address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254.")):
                return address.address
    return socket.gethostname()
