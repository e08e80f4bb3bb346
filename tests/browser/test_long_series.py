"""Finding a game in a series that has several pages, while it goes on."""

import pytest
from playwright.sync_api import expect

from games.models import Game
from tests.support import move, open_games, start_series


@pytest.mark.parametrize("phone", [True, False])
def test_a_game_is_found_by_number_and_its_page_stays_through_news(ann, bob, visit, elsewhere, phone):
    series = start_series(ann, bob, point_stop=10_000)
    for number in range(75):
        move(open_games(series)[0], (ann, bob)[number % 2], "resign")
    page = visit(ann, series.get_absolute_url(), phone=phone)
    pager, box = page.get_by_label("Pages of games"), page.get_by_label("Go to game")
    expect(pager).to_contain_text("51–76 of 76")
    box.fill("40")
    elsewhere(Game.objects.get(ended_at=None), "resign")
    expect(pager).to_contain_text("51–77 of 77")
    expect(box).to_have_value("40")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator("#asked th")).to_have_text("40")
    expect(page.locator("#asked")).to_be_in_viewport()
    elsewhere(Game.objects.get(ended_at=None), "resign")
    expect(pager).to_contain_text("1–50 of 78")
    pager.get_by_role("link", name="Later").click()
    expect(pager).to_contain_text("51–78 of 78")
