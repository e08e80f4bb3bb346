from playwright.sync_api import expect

from tests.support import move, open_games, seated, start_series


def test_stepping_by_buttons_slider_and_keys_with_the_experts_remarks(visit, ann, bob):
    (game,) = open_games(start_series(ann, bob))
    while game.version < 24 and not game.ended_at:  # always throwing the lowest card is soon a mistake
        player = seated(game)[game.to_move]
        hand = move(game, player, "stock").view.hand
        move(game, player, f"discard {min(hand, key=lambda card: 'A23456789TJQK'.index(card[0]))}")
    if not game.ended_at:
        move(game, ann, "resign")
    page = visit(ann, f"/games/{game.pk}/replay/")
    caption = page.locator("#board .caption")

    def expect_move(number):
        expect(caption).to_contain_text(f"{number}. ")
        page.wait_for_url(f"**/replay/{number}/")

    page.get_by_role("link", name="Next", exact=True).click()
    expect_move(1)
    expect(page.locator("#board .hand .card")).to_have_count(15)
    page.keyboard.press("ArrowRight")
    expect_move(2)
    page.get_by_role("slider", name="Move", exact=True).fill("7")
    expect_move(7)
    page.reload()
    page.keyboard.press("ArrowLeft")
    expect_move(6)
    remark = page.locator(".remarks a").first
    remark.click()
    expect_move(remark.get_attribute("data-step"))
    expect(page.locator("#remark")).to_contain_text(remark.locator("span").inner_text())
