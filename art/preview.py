"""Build the picture that chat apps show for a link, static/art/preview.png: `python art/preview.py`.

It needs Chromium. Some apps crop it to its middle square, so the hand and the name both lie there.
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

ART = Path(__file__).parent.parent / "static" / "art"
HAND = ["7s", "7h", "7c", "Td", "Jd", "Qd", "Kd"]
INK = {"s": "#1d2125", "h": "#c01f2f", "d": "#c01f2f", "c": "#1d2125"}


def card(name: str, degrees: float) -> str:
    return (
        f'<g transform="rotate({degrees} 600 900) translate(510 84) scale(1.8)" color="{INK[name[1]]}">'
        '<rect width="100" height="140" rx="8" fill="#fffdf7" stroke="#0004" stroke-width=".6"/>'
        f'<svg width="100" height="140" viewBox="0 0 100 140"><use href="#{name}" fill="#fffdf7"/></svg></g>'
    )


def picture() -> str:
    fan = "".join(card(name, (place - 3) * 6.2) for place, name in enumerate(HAND))
    return (
        f'<body style="margin:0;background:#14523f"><div hidden>{(ART / "cards.svg").read_text()}</div>'
        '<svg style="display:block" viewBox="0 0 1200 630" text-anchor="middle">'
        '<rect x="22" y="22" width="1156" height="586" rx="36" '
        'fill="none" stroke="#e3b95c" stroke-width="3"/>'
        f"{fan}"
        '<text x="600" y="500" fill="#fffdf7" font-family="Noto Serif, serif" font-size="100" '
        'font-weight="700">Gin Ricky</text>'
        '<text x="600" y="565" fill="#ffdf94" font-family="Noto Serif, serif" font-size="38">'
        "A seat is waiting for you</text></svg>"
    )


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 630})
        page.set_content(picture())
        page.screenshot(path=ART / "preview.png")


if __name__ == "__main__":
    main()
