"""The settings of `make dev`: errors in full, mail in the terminal, and data that no real site shares."""

import os
from pathlib import Path

from ginricky.hosting import throwaway

throwaway.use_only(Path(__file__).resolve().parent.parent / ".dev-site")
os.environ |= {"GINRICKY_LOG_VALUES": "yes", "EMAIL_URL": "consolemail://", "GINRICKY_COOKIE_PREFIX": "dev_"}
os.environ["GINRICKY_BACKUPS"] = "0"

from ginricky.settings import *  # noqa: E402, F403
from ginricky.settings import LOGGING  # noqa: E402

DEBUG = True
LOGGING["handlers"]["log"]["filters"] = []  # type: ignore[index]
