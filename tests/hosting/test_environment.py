"""A bad setting ends the command with one line that names it."""

import re

import pytest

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
        ("EMAIL_URL", "mail.example.com"),
    ],
)
def test_a_bad_value(new_site, name, value):
    line = refusal(new_site("sqlite").run("serve", "--port", free_port(), **{name: value}))
    assert name in line
    assert HIDDEN not in line


def test_a_data_folder_that_cannot_be_used(new_site, tmp_path):
    site = new_site("sqlite")
    (tmp_path / "file").touch()
    assert "Cannot make the data folder" in refusal(site.run("audit", GINRICKY_DATA=str(tmp_path / "file")))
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
