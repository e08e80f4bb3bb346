"""A command that is pointed at the wrong place makes no site there."""

import pytest

from tests.hosting.sites import refusal

pytestmark = pytest.mark.names_its_database


@pytest.mark.parametrize("command", ["audit", "unlock Ann", "token Ann", "changepassword Ann", "dumpdata"])
def test_a_command_that_needs_a_site_says_that_there_is_none(new_site, command):
    site = new_site("sqlite")
    line = refusal(site.run(*command.split()))
    assert "There is no site" in line
    assert str(site.folder) in line
    assert not site.folder.exists()


@pytest.mark.parametrize(
    "command", ["help", "check", "showmigrations", "migrate --plan", "createsuperuser --help"]
)
def test_a_command_that_needs_none_works_and_makes_none(new_site, command):
    site = new_site("sqlite")
    assert site.succeed(*command.split())
    assert not site.folder.exists()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_an_empty_folder_and_an_empty_database_stay_empty(new_site, database):
    site = new_site(database)
    site.folder.mkdir()
    assert "no site to audit" in refusal(site.run("audit"))
    assert "no site to back up" in refusal(site.run("backup", site.folder / "copy"))
    assert "no command 'audti'" in refusal(site.run("audti"))
    assert list(site.folder.iterdir()) == []
    assert site.tables() == []


def test_a_site_on_postgresql_is_read_without_its_data_folder(new_site, tmp_path):
    site = new_site("postgresql").fill()
    assert "OK" in site.succeed("audit", GINRICKY_DATA=str(tmp_path / "elsewhere"))
    assert not (tmp_path / "elsewhere").exists()


def test_a_command_that_makes_nothing_still_has_the_sites_own_key(new_site):
    site = new_site("sqlite").fill()
    assert (site.folder / "secret-key").read_text() in site.succeed("diffsettings")
