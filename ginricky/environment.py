"""Reads and checks what a host puts in the environment."""

import os
import secrets
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import environ
from babel.numbers import get_currency_precision, is_currency
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    value = text(name, "no").lower()
    if value not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ImproperlyConfigured(f"{name} must be yes or no, not {value!r}.")
    return value in ("1", "true", "yes", "on")


def number(name: str, default: float, most: float) -> float:
    try:
        value = float(text(name, str(default)).replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= most:
        raise ImproperlyConfigured(f"{name} must be a number from 0 to {most}, not {text(name)!r}.")
    return value


def data_folder() -> Path:
    folder = Path(text("GINRICKY_DATA") or user_data_path("ginricky")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot make the data folder {folder}: {error.strerror}.") from None
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with FileLock(folder / "secret-key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text().strip()


def public_url() -> SplitResult | None:
    """GINRICKY_URL as a browser would write its origin: lower case, with no default port."""
    if not (typed := text("GINRICKY_URL")):
        return None
    try:
        url = urlsplit(typed.lower().rstrip("/"))
        default_port = url.port == {"http": 80, "https": 443}[url.scheme]
        if not url.hostname or url.path or url.query or url.fragment or url.username:
            raise ValueError
        netloc = (url.netloc.rpartition(":")[0] if default_port else url.netloc).encode("idna").decode()
    except (KeyError, ValueError):
        raise ImproperlyConfigured(
            f"GINRICKY_URL must be an address with no path, like https://cards.example.com, not {typed!r}."
        ) from None
    return url._replace(netloc=netloc)


def currency() -> str:
    code = text("GINRICKY_CURRENCY", "USD").upper()
    if not is_currency(code) or get_currency_precision(code) != 2:
        raise ImproperlyConfigured(
            f"GINRICKY_CURRENCY must be a currency with cents, like EUR, not {code!r}."
        )
    return code


def database(folder: Path) -> dict:
    if not (url := text("DATABASE_URL")):
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "ginricky.sqlite3"}
    elif url.startswith(("postgres://", "postgresql://", "sqlite://")):
        config = environ.Env.db_url_config(url)
    else:
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql://.")
    if "sqlite" in config["ENGINE"]:
        # IMMEDIATE takes the write lock up front, so writers queue instead of failing as "locked".
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
        return config | {"OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas}}
    # Under ASGI each request has its own thread, so kept connections would pile up: pool them.
    pool = {"min_size": 2, "max_size": 12, "timeout": 5}
    options = {"connect_timeout": 5, **config.get("OPTIONS", {}), "pool": pool}
    return config | {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
