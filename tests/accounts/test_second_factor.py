import html
import re
import time

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import Permission
from django.test import Client

from tests.accounts.steps import NEW_PASSWORD, code_for, follow_reset_link, log_in, logs_in, reset_link_for
from tests.support import PASSWORD, ginricky, make_player, words

SECRET = "KRUGS4ZANFZSAYJAONSWG4TFOQQGWZLZ"
SET_UP = "/accounts/2fa/totp/activate/"


def protect(player):
    return TOTP.activate(player, SECRET).instance, RecoveryCodes.activate(player).instance


@pytest.fixture
def admin(db, client_of):
    return client_of(make_player("Root", is_staff=True, is_superuser=True))


@pytest.mark.django_db(transaction=True)
def test_it_is_set_up_on_one_device_across_reloads(ann, client):
    def secret_shown():
        return re.search(r'<textarea id="secret"[^>]*>(\w{32})<', client.get(SET_UP).text)[1]

    log_in(client, "Ann")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret, page = secret_shown(), client.get(SET_UP).text
    assert f'href="otpauth://totp/Ann?secret={secret}&issuer=Gin%20Ricky"' in html.unescape(page)
    assert 'data-copy="secret"' in page
    assert secret in client.post(SET_UP, {"code": "wrong"}).text
    client.post(SET_UP, {"code": code_for(secret)})
    assert Authenticator.objects.get(type="totp").data["secret"] == secret
    assert (
        len(re.findall(r"\d{8}(?=&#10;|</textarea>)", client.get("/accounts/2fa/recovery-codes/").text)) == 10
    )
    client.post("/accounts/2fa/totp/deactivate/")
    assert secret_shown() != secret


@pytest.mark.parametrize(("periods_ago", "is_taken"), [(0, True), (1, True), (2, False)])
def test_a_code_that_has_just_rolled_over_is_taken_once(ann, monkeypatch, periods_ago, is_taken):
    def gets_in():
        log_in(client := Client(), "Ann")
        client.post("/accounts/2fa/authenticate/", {"code": f"{code[:3]} {code[3:]}"})
        return "_auth_user_id" in client.session

    protect(ann)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    code = code_for(SECRET, periods_ago)
    assert (gets_in(), gets_in()) == (is_taken, False)


def test_each_prompt_mentions_recovery_codes_and_takes_one(ann, client):
    first, second, *_ = protect(ann)[1].wrap().get_unused_codes()
    log_in(client, "Ann")
    for address, code in (("/accounts/2fa/authenticate/", first), ("/accounts/2fa/reauthenticate/", second)):
        assert "one of your recovery codes" in client.get(address).text
        assert client.post(address, {"code": code}).url == "/"


def test_a_lock_on_codes_says_how_long_and_outlasts_a_reset(ann, client):
    protect(ann)
    log_in(client, "Ann")
    for _ in range(5):
        client.post("/accounts/2fa/authenticate/", {"code": "wrong"})
    follow_reset_link(reset_link_for(ann))
    log_in(client := Client(), "Ann", NEW_PASSWORD)
    page = client.post("/accounts/2fa/authenticate/", {"code": code_for(SECRET)}).text
    assert "lasts 5 minutes at most" in page
    assert "reset lifts" not in page


def test_the_admin_shows_no_secret_and_sets_none(ann, admin):
    rows = protect(ann)
    seed = rows[1].data["seed"]
    addresses = [
        f"/admin/mfa/authenticator/{row.pk}/{end}/" for row in rows for end in ("change", "delete", "history")
    ]
    for address in (*addresses, "/admin/mfa/authenticator/", f"/admin/accounts/user/{ann.pk}/change/"):
        page = admin.get(address)
        assert page.status_code == 200
        assert SECRET not in page.text
        assert seed not in page.text
    forged = {"user": ann.pk, "type": "totp", "data": '{"secret": "A"}'}
    assert admin.post(addresses[0], forged).status_code == 403
    assert admin.post("/admin/mfa/authenticator/add/", forged).status_code == 403


def test_an_admin_removes_a_lost_one_and_the_player_is_told_once(
    ann, bob, admin, settings, mailoutbox, django_capture_on_commit_callbacks
):
    settings.HAS_MAIL = True
    EmailAddress.objects.create(user=ann, email="ann@example.com", verified=True)
    protect(ann), protect(bob)
    address = re.search(r'href="(\S+)">Remove it', admin.get(f"/admin/accounts/user/{ann.pk}/change/").text)[
        1
    ]
    assert "Remove the second factor of Ann?" in words(admin.get(address))
    assert not logs_in("Ann")
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            admin.post(address, {"post": "yes"})
    assert (logs_in("Ann"), logs_in("Bob")) == (True, False)
    assert not Authenticator.objects.filter(user=ann).exists()
    (mail,) = mailoutbox
    for text in (ann.notices.get().text, mail.body):
        assert "Root, an admin, removed your second factor" in text


def test_staff_who_look_after_players_cannot_open_a_superusers_account(ann, client_of):
    helper, root = make_player("Helper", is_staff=True), make_player("Root", is_staff=True, is_superuser=True)
    helper.user_permissions.set(Permission.objects.filter(content_type__app_label__in=["mfa", "account"]))
    client = client_of(helper)
    removals = [
        client.post(f"/admin/mfa/authenticator/{protect(each)[0].pk}/delete/", {"post": "yes"})
        for each in (root, ann)
    ]
    assert [answer.status_code for answer in removals] == [403, 302]
    address = {"user": root.pk, "email": "helper@example.com"}
    assert client.post("/admin/account/emailaddress/add/", address).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_the_host_removes_one_by_command(ann):
    protect(ann)
    assert ginricky("unlock", "ANN").returncode == 0
    assert logs_in("Ann")
    assert "host removed your second factor" in ann.notices.get().text
    assert ginricky("unlock", "Ann").stderr == "Ann has no second factor.\n"
