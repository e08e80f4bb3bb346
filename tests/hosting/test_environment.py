"""A bad setting ends the command with one line that names it."""

import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from ginricky.hosting import environment
from ginricky.lib.money import format_money
from ledger.amounts import parse_amount
from tests.hosting.sites import refusal
from tests.servers import PROJECT, free_port

pytestmark = pytest.mark.names_its_database
HIDDEN = "hunter2"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GINRICKY_URL", "cards.example.com"),
        ("GINRICKY_URL", "https://example.com/cards"),
        ("GINRICKY_URL", "https://example.com:port"),
        ("GINRICKY_URL", "https://cards example.com"),
        ("GINRICKY_CURRENCY", "JPY"),
        ("GINRICKY_INVITE_ONLY", "perhaps"),
        ("GINRICKY_COMPUTER_PAUSE", "nan"),
        ("GINRICKY_COOKIE_PREFIX", "my club;"),
        ("GINRICKY_PROXIES", "1.5"),
        ("GINRICKY_SECRET_KEY", HIDDEN),
        ("GINRICKY_ADMIN_EMAIL", "host@example.com"),
        ("GINRICKY_FROM_EMAIL", "Gin Ricky"),
        ("DATABASE_URL", f"mysql://me:{HIDDEN}@127.0.0.1/cards"),
        ("DATABASE_URL", f"postgresql://me:{HIDDEN}/x@127.0.0.1/cards"),
        ("DATABASE_URL", f"postgresql://me:{HIDDEN}@127.0.0.1"),
        ("DATABASE_URL", f"postgresql://me:{HIDDEN}@127.0.0.1:1/cards?colour=red"),
        ("REDIS_URL", f"http://:{HIDDEN}@127.0.0.1"),
        ("REDIS_URL", f"redis://:{HIDDEN}@127.0.0.1:1/0?socket_timeout=soon"),
        ("REDIS_URL", f"rediss://:{HIDDEN}@127.0.0.1:1/0?ssl_cert_reqs=CERT_MAYBE"),
        ("REDIS_URL", f"redis://:{HIDDEN}@127.0.0.1:1/0?ssl_cert_reqs=CERT_NONE"),
        ("REDIS_URL", f"redis://:1/{HIDDEN}@127.0.0.1:1/0"),
        ("REDIS_URL", f"redis://:[{HIDDEN}]@127.0.0.1:1/0"),
        ("EMAIL_URL", "mail.example.com"),
        ("EMAIL_URL", f"smtps://me:{HIDDEN}@"),
        ("EMAIL_URL", f"smtps://localhost:1#{HIDDEN}@127.0.0.1"),
    ],
)
def test_a_bad_value(new_site, name, value):
    line = refusal(new_site("sqlite").run("serve", "--port", free_port(), **{name: value}))
    assert name in line
    assert HIDDEN not in line


def test_a_data_folder_that_cannot_be_used(new_site, tmp_path):
    site = new_site("sqlite")
    (tmp_path / "file").touch()
    assert "Cannot make the data folder" in refusal(site.run("migrate", GINRICKY_DATA=str(tmp_path / "file")))
    site.folder.mkdir()
    (site.folder / "ginricky.sqlite3").write_text("Dear diary, " * 100)
    assert "not a database" in refusal(site.run("serve", "--port", free_port()))
    (site.folder / "secret-key").write_text("")
    assert "secret-key is empty" in refusal(site.run("audit"))


@pytest.mark.parametrize("command", ["serve", "audit", "migrate"])
def test_a_database_that_is_not_there(new_site, postgres, command):
    url = postgres.url.replace("ginricky@", f"ginricky:{HIDDEN}@") + "_missing"
    line = refusal(new_site("sqlite").run(command, DATABASE_URL=url))
    assert '"postgres_missing" does not exist' in line
    assert HIDDEN not in line


@pytest.mark.parametrize("arguments", [("serve", "--port", "70000"), ("serve", "--host", "a b"), ("deal",)])
def test_a_bad_argument(new_site, arguments):
    assert repr(arguments[-1]) in refusal(new_site("sqlite").run(*arguments))


def test_the_hosting_guide_has_every_setting():
    source = "".join(
        (PROJECT / "ginricky" / name).read_text() for name in ("settings.py", "hosting/environment.py")
    )
    names = set(re.findall(r'"(GINRICKY_\w+|[A-Z]+_URL)"', source))
    guide = (PROJECT / "docs" / "hosting.md").read_text()
    assert names == set(re.findall(r"^\| `([A-Z_2]+)` \|", guide, re.MULTILINE))


def documented_settings():
    guide = (PROJECT / "docs" / "hosting.md").read_text()
    return re.findall(r"^\| `(GINRICKY_\w+|[A-Z]+_URL)` \|", guide, re.MULTILINE)


@pytest.mark.parametrize("name", documented_settings())
@pytest.mark.parametrize("quotes", ['""', "''", "“”"])
def test_quotes_are_refused_in_every_setting_before_a_folder_is_made(monkeypatch, tmp_path, name, quotes):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GINRICKY_DATA", "site")
    monkeypatch.setenv(name, HIDDEN.join(quotes))
    with pytest.raises(ImproperlyConfigured, match=f"{name} has quotes") as refused:
        environment.data_folder()
    assert HIDDEN not in str(refused.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("value", ['"/srv/cards', '/srv/cards"', '"/srv/cards" # the site'])
def test_a_stray_quote_is_refused_too(monkeypatch, value):
    monkeypatch.setenv("GINRICKY_DATA", value)
    with pytest.raises(ImproperlyConfigured, match="has quotes"):
        environment.text("GINRICKY_DATA")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GINRICKY_FROM_EMAIL", '"Ricky, Gin" <cards@example.com>'),
        ("GINRICKY_SECRET_KEY", '"' + "k" * 40),
        ("GINRICKY_DATA", "/srv/the players'"),
        ("REDIS_URL", "redis://:a\"b'c@127.0.0.1"),
    ],
)
def test_quotes_that_belong_in_a_value_stay(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert environment.text(name) == value


def test_a_site_that_ran_with_a_quoted_key_is_told_how_to_keep_it(new_site):
    site, key = new_site("sqlite"), f'"{HIDDEN * 8}"'
    line = refusal(site.run("serve", "--port", free_port(), GINRICKY_SECRET_KEY=key))
    assert "with its quotes, in the file secret-key" in line
    assert HIDDEN not in line
    site.folder.mkdir()
    (site.folder / "secret-key").write_text(f"{key}\n")
    assert f"SECRET_KEY = '{key}'" in site.succeed("diffsettings")


def test_a_site_that_ran_in_a_quoted_folder_is_told_where_that_is(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GINRICKY_DATA", '"/srv/cards"')
    (kept := tmp_path / '"/srv/cards"').mkdir(parents=True)
    with pytest.raises(ImproperlyConfigured, match=re.escape(f"in {kept}: move it")):
        environment.data_folder()


@pytest.mark.parametrize("code", ["HUF", "IDR", "COP", "PKR", "RSD", "CNX", "XAD"])
def test_a_currency_that_babels_releases_disagree_on_has_its_cents(monkeypatch, settings, code):
    monkeypatch.setenv("GINRICKY_CURRENCY", code.lower())
    settings.CURRENCY = environment.currency()
    assert format_money(-123_450) == f"−{code}1,234.50"
    assert parse_amount(format_money(123_450)) == 123_450


def test_a_site_on_sqlite_needs_no_postgresql_library(new_site):
    site = new_site("sqlite").fill()
    site.environment["PSYCOPG_IMPL"] = "c"  # which is not installed, so the import fails as without libpq
    assert "ImportError" in site.python("-c", "import psycopg").stderr
    assert site.player(0, site.serve()).api(f"games/{site.game}/moves", version=0, move="resign").is_success
    assert "OK" in site.succeed("audit")
    site.succeed("backup", site.folder / "copy")
    new_site("sqlite", PSYCOPG_IMPL="c").succeed("restore", site.folder / "copy")
    assert "apt install libpq5" in refusal(site.run("audit", DATABASE_URL="postgresql://127.0.0.1:1/cards"))
