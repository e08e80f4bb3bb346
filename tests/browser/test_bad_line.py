"""Whatever the line loses, a move is made once, and the page tells the truth about it."""

import json
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    block_sockets,
    by_mouse,
    card,
    expect_state,
    hand,
    moves_of,
    scene,
    table_of,
)
from tests.support import move, seated

WATCH_TOASTS = """() => {
  window.toasts = [];
  const box = document.getElementById("toasts");
  const note = () => box.textContent && toasts.push(box.textContent);
  new MutationObserver(note).observe(box, { childList: true });
}"""


class Lossy:
    """Loses every move and arrangement, or every answer to one, until it is mended. Pass it as `prepare`."""

    def __init__(self, way, loses):
        self.way, self.loses = way, loses
        self.losses = 0

    def __call__(self, page):
        self.page = page
        page.clock.install()
        if self.way == "socket":
            page.route_web_socket("**/ws/", self._connect)
        else:
            block_sockets(page)
        page.route("**/live/", self._post)

    def _is_lost(self, part, is_numbered):
        is_lost = is_numbered and self.loses == part
        self.losses += is_lost
        return is_lost

    def _connect(self, browser_end):
        server_end = browser_end.connect_to_server()

        def from_page(text):
            if not self._is_lost("request", "ref" in json.loads(text)):
                server_end.send(text)

        def from_server(html):
            if not self._is_lost("reply", html.endswith("-->")):
                browser_end.send(html)

        browser_end.on_message(from_page)
        server_end.on_message(from_server)

    def _post(self, route):
        is_numbered = "ref" in json.loads(parse_qs(route.request.post_data)["message"][0])
        if self._is_lost("reply", is_numbered):
            route.fetch()
        elif not self._is_lost("request", is_numbered):
            return route.continue_()
        return route.abort()

    def lose(self, count):
        """Hurry the page along until this many more are lost."""
        enough = self.losses + count
        for _ in range(300):
            if self.losses >= enough:
                return
            self.page.clock.run_for(1000)
            self.page.wait_for_timeout(50)
        pytest.fail("The page stopped sending.")

    def mend(self):
        self.loses = None
        self.page.clock.run_for(5000)


@pytest.fixture
def over(visit):
    def open_page(line, player):
        page = visit(player, prepare=line, service_workers="block")
        page.evaluate(WATCH_TOASTS)
        return page

    return open_page


every_loss = pytest.mark.parametrize(
    ("way", "loses"), [(way, loses) for way in ("socket", "post") for loses in ("request", "reply")]
)


@every_loss
def test_a_lost_move_is_sent_until_it_is_answered(over, ann, bob, way, loses):
    game, player = scene(ann, bob)
    page = over(line := Lossy(way, loses), player)
    by_mouse(page, "stock")
    line.lose(3)
    expect(page.locator("#unconfirmed")).to_contain_text("not confirmed your move yet")
    line.mend()
    expect(page.locator("#unconfirmed")).to_be_hidden()
    expect_state(table_of(page, game), "discard")
    by_mouse(page, "discard Kd")
    expect_state(table_of(page, game), "opponent")
    assert moves_of(game) == ["stock", "discard Kd"]
    assert page.evaluate("toasts") == []


@every_loss
def test_of_two_lost_arrangements_the_later_is_kept(over, ann, bob, way, loses):
    _, player = scene(ann, bob, "rummy")
    page = over(line := Lossy(way, loses), player)
    first, second, third, *rest = hand(page)
    card(page, first).focus()
    for _ in range(2):
        page.keyboard.press("Shift+ArrowRight")
    line.lose(3)
    expect(page.locator("#unconfirmed")).to_contain_text("hand’s order")
    line.mend()
    expect(page.locator("#unconfirmed")).to_be_hidden()
    assert page.evaluate("toasts") == []
    page.reload()
    assert hand(page) == [second, third, first, *rest]


@pytest.mark.parametrize("way", ["socket", "post"])
def test_a_lost_move_that_another_device_overtook_is_said_not_to_be_made(over, ann, bob, way):
    game, player = scene(ann, bob)
    page = over(line := Lossy(way, "request"), player)
    by_mouse(page, "stock")
    move(game, player, "pile")
    line.lose(2)
    line.mend()
    page.wait_for_function("() => toasts.length")
    assert "that move was not made" in page.evaluate("toasts[0]")
    expect(page.locator(".hand .drawn")).to_have_attribute("data-card", "5c")
    assert moves_of(game) == ["pile"]


def test_leaving_with_an_unconfirmed_move_asks_first(over, ann, bob):
    page = over(line := Lossy("post", "request"), scene(ann, bob)[1])
    by_mouse(page, "stock")
    line.lose(2)
    expect(page.locator("#unconfirmed")).to_be_visible()
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


@pytest.mark.parametrize("has_socket", [True, False], ids=["socket", "post"])
def test_a_browser_that_calls_itself_offline_plays_on(visit, elsewhere, ann, bob, has_socket):
    def call_it_offline(page):
        page.add_init_script("Object.defineProperty(navigator, 'onLine', { value: false })")
        if has_socket:
            page.route("**/live/", lambda route: route.abort())
        else:
            block_sockets(page)

    game, _ = scene(ann, bob)
    page = visit(seated(game)[1], prepare=call_it_offline, service_workers="block")
    page.evaluate("dispatchEvent(new Event('offline'))")
    elsewhere(game, "stock", "discard Kd")
    by_mouse(page, "stock")
    expect_state(table_of(page, game), "discard")
    expect(page.locator("#connection")).to_be_hidden()
