"""Build the site's icons in static/art: `python art/icons.py`. The PNG files need Chromium.

The mark is a card served like the cocktail, with a wheel of lime on its rim.
"""

import shutil
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import sync_playwright

SHAPES = ElementTree.parse(Path(__file__).with_name("shapes.svg")).getroot()
OUTPUT = Path(__file__).parent.parent / "static" / "art"

FELT = "#14523f"
SPADE = next(shape.attrib["d"] for shape in SHAPES if shape.get("id") == "pip-s")
MARK = (
    '<rect x="21" y="13" width="29" height="40" rx="4" fill="#d9ac4f" transform="rotate(15 34 52)"/>'
    '<g transform="rotate(-7 31 35)">'
    f'<rect x="14" y="13" width="33" height="44" rx="5" fill="#fffdf7" stroke="{FELT}" stroke-width="1.5"/>'
    f'<path fill="#8c2332" transform="translate(30.5 37)scale(.27)" d="{SPADE}"/>'
    '</g><g transform="translate(15.5 17)">'
    f'<circle r="10.5" fill="#6fae3a" stroke="{FELT}" stroke-width="1.5"/>'
    '<circle r="7.4" fill="#bcdc62" stroke="#fffdf7" stroke-width="1.1"/>'
    '<path d="M-7 0H7M-3.5-6l7 12m0-12l-7 12" stroke="#fffdf7" stroke-width="1.1"/></g>'
)

# Size in pixels, and margin in the mark's units. Android may crop to the middle 80% circle.
HOME_SCREEN = {"icon-192.png": (192, 10), "icon-512.png": (512, 10), "apple-touch-icon.png": (180, 3)}


def icon() -> str:
    tile = f'<rect width="64" height="64" rx="14" fill="{FELT}"/>'
    root = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64" width="64" height="64">'
    return f"{root}{tile}{MARK}</svg>\n"


def full_bleed(margin: int) -> str:
    side = 64 + 2 * margin
    return (
        f'<body style="margin:0;background:{FELT}">'
        f'<svg style="display:block" viewBox="-{margin} -{margin} {side} {side}">{MARK}</svg>'
    )


def main() -> None:
    (OUTPUT / "icon.svg").write_text(icon())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (size, margin) in HOME_SCREEN.items():
            page.set_viewport_size({"width": size, "height": size})
            page.set_content(full_bleed(margin))
            page.screenshot(path=OUTPUT / name)


if __name__ == "__main__":
    main()
