"""No form is a dead end because a login began or ended in another tab."""

import json

import pytest
from django.test import Client

from ledger.models import Series
from tests.accounts.steps import hidden_fields
from tests.routes import access_in, set_the_scene
from tests.support import PASSWORD, invite, open_games, seated, start_series, words

SITE = "http://testserver"


class Tab:
    """A page that stays open, with the token that it was drawn with."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.fields = {"csrfmiddlewaretoken": hidden_fields(browser.get(address))["csrfmiddlewaretoken"]}

    def post(self, action, headers=None, **fields):
        headers = {"Origin": SITE, "Referer": SITE + self.address, **(headers or {})}
        return self.browser.post(action, self.fields | fields, headers=headers, follow=True)


@pytest.fixture
def browser(ann):
    log_in(browser := Client(enforce_csrf_checks=True), "Ann")
    return browser


def log_in(browser, name, address="/accounts/login/"):
    return Tab(browser, address).post(address, login=name, password=PASSWORD)


def log_out(browser):
    Tab(browser, "/accounts/").post("/accounts/logout/")


def log_in_again(browser, name):
    log_out(browser)
    log_in(browser, name)


def test_accepting_while_logged_out_leads_through_the_login_and_back(browser, ann, bob):
    series = invite(bob, ann)
    tab = Tab(browser, series.get_absolute_url())
    log_out(browser)
    login = tab.post(f"/series/{series.pk}/accept/")
    assert "You were logged out, so nothing was changed" in login.text
    page = log_in(browser, "Ann", login.redirect_chain[-1][0])
    assert (page.status_code, page.request["PATH_INFO"]) == (200, series.get_absolute_url())
    assert Series.objects.get().status == "invited"


def test_no_address_is_a_blank_page_after_a_login(db, client_of):
    scene = set_the_scene()
    client = client_of(scene.people["ann"])
    posts_only = [
        answer
        for address, _ in access_in(scene).values()
        if not address.startswith("/api/") and (answer := client.get(address)).status_code == 405
    ]
    assert len(posts_only) > 10
    assert all("Back to the table" in answer.text for answer in posts_only)


def test_a_form_from_before_a_login_is_sent_again_as_it_was_typed(browser, ann):
    tab, label = Tab(browser, "/accounts/"), 'Zoë’s <b>"robot"'
    log_in_again(browser, "Ann")
    page = tab.post("/accounts/tokens/", label=label)
    assert (page.status_code, ann.api_tokens.count()) == (403, 0)
    assert "You are now logged in as Ann" in page.text
    browser.post("/accounts/tokens/", hidden_fields(page))
    assert ann.api_tokens.get().label == label


def test_a_form_that_is_sent_again_returns_to_its_own_page(browser, ann, bob):
    (game,) = open_games(start_series(ann, bob))
    tab, action = Tab(browser, "/accounts/"), f"/games/{game.pk}/move/"
    log_in_again(browser, seated(game)[0].username)
    page = tab.post(action, move="stock", version=0)
    answer = browser.post(action, hidden_fields(page), headers={"Referer": SITE + action})
    game.refresh_from_db()
    assert (game.version, answer.url) == (1, f"{SITE}/accounts/#game-{game.pk}")


def test_a_login_form_that_another_login_overtook_leads_on(ann):
    browser = Client(enforce_csrf_checks=True)
    tab = Tab(browser, "/accounts/login/?next=/inbox/")
    log_in(browser, "Ann")
    page = tab.post("/accounts/login/", login="Ann", password=PASSWORD)
    assert (page.status_code, page.request["PATH_INFO"]) == (200, "/inbox/")
    assert "You are now logged in as Ann" in page.text
    assert PASSWORD not in page.text


def test_a_form_from_before_a_login_and_a_logout_leads_to_the_login(browser):
    tab = Tab(browser, "/accounts/")
    log_in_again(browser, "Ann")
    log_out(browser)
    page = tab.post("/accounts/tokens/", label="A robot")
    assert page.redirect_chain[-1][0] == "/accounts/login/?next=/accounts/"
    assert "You are now logged out" in page.text


def test_a_form_in_a_region_gets_the_new_token_and_is_told_who_is_logged_in(browser, ann, bob):
    series, tab = invite(ann, bob), Tab(browser, "/accounts/")
    log_in_again(browser, "Bob")
    refusal = tab.post(f"/series/{series.pk}/accept/", {"HX-Request": "true"})
    assert refusal.status_code == 403
    assert "You are now logged in as Bob" in words(refusal)
    tab.fields["csrfmiddlewaretoken"] = json.loads(refusal["HX-Trigger"])["csrf"]["token"]
    tab.post(f"/series/{series.pk}/accept/", {"HX-Request": "true"})
    assert Series.objects.get().status == "active"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Referer": "http://elsewhere.example/"},
        {},
    ],
)
def test_another_sites_form_is_never_offered_again(browser, headers):
    page = browser.post("/accounts/tokens/", {"label": "Planted"}, headers=headers)
    assert page.status_code == 403
    assert "Planted" not in page.text
