"""Copy the whole site, as it is at one instant, to a file. Safe while people play."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="an earlier backup of this name is replaced")


def run(options: Namespace) -> None:
    from ginricky.hosting.startup import require_site

    require_site("to back up")
    from ginricky.hosting.backups.save import save

    try:
        rows = save(options.file.expanduser())
    except OSError as error:
        raise SystemExit(f"Cannot write {options.file}: {error.strerror}.") from None
    print(f"Saved {rows:,} rows to {options.file}. Keep it private: it holds logins and open hands.")
