"""Build the card sprite, static/art/cards.svg, from shapes.svg: `python art/build.py`.

Pages show a card with an external <use>, under a strict content security policy. So the sprite has no
styles, text, gradients, clips, masks or patterns: some browsers drop those across files.
"""

import cmath
import re
from pathlib import Path

SOURCE = Path(__file__).parent
OUTPUT = SOURCE.parent / "static" / "art"

RANKS, SUITS = "A23456789TJQK", "shdc"
GOLD, IVORY, BURGUNDY, WINE = "#d9ac4f", "#fffdf7", "#8c2332", "#6d1826"
# Takes the page's fill. A browser that forces pages dark changes backgrounds, and leaves a drawing alone.
PAPER = '<rect width="100" height="140" rx="8"/>'


def place(shape: str, x: float, y: float, scale: float = 1, fill: str = "") -> str:
    paint = f' fill="{fill}"' if fill else ""
    return f'<use href="#{shape}" transform="matrix({scale} 0 0 {scale} {x} {y})"{paint}/>'


def around(corners: list[complex], times: int) -> str:
    """Copies of a polygon turned evenly about the origin, as one path: a page may show a hundred backs."""
    turns = (cmath.rect(1, cmath.tau * n / times) for n in range(times))
    copies = ([corner * turn for corner in corners] for turn in turns)
    return "".join("M" + " ".join(f"{p.real:.1f} {p.imag:.1f}" for p in copy) + "z" for copy in copies)


def rosette() -> str:
    """The gold sunburst behind each ace and in the middle of the back."""
    rays = around([32, 27 + 2.6j, 24.5, 27 - 2.6j], 16)
    beads = around([28.2 + 5.6j, 26.7 + 6.5j, 25.8 + 5.1j, 27.2 + 4.1j], 16)
    ring = f'<circle r="23" fill="none" stroke="{GOLD}" stroke-width="1.2"/>'
    return f'<g id="rosette" fill="{GOLD}"><path d="{rays}{beads}"/>{ring}</g>'


def face(rank: str, suit: str) -> str:
    pip = f"pip-{suit}"
    index = place(f"rank-{rank}", 8, 8) + place(pip, 23, 67, 0.3)
    if rank == "A":
        picture = place("rosette", 63, 103, 0.96) + place(pip, 63, 104 if suit == "h" else 102, 0.33)
    elif rank in "JQK":
        picture = place(f"court-{rank}", 67, 10.5, 0.92) + place(pip, 67, 123, 0.14, IVORY)
    else:
        picture = place(pip, 68, 106, 0.5)
    return f'<g id="{rank}{suit}">{PAPER}<g fill="currentColor">{index}{picture}</g></g>'


def back() -> str:
    lozenges = "".join(f"M{18 + 16 * n} 0l8 10-8 10-8-10z" for n in range(5))
    studs = "".join(f"M{18 + 16 * n} 7.5l2 2.5-2 2.5-2-2.5z" for n in range(5))
    row = (
        f'<g id="lattice"><path d="{lozenges}" fill="{WINE}" stroke="{GOLD}" stroke-width=".6"/>'
        f'<path d="{studs}" fill="{GOLD}"/></g>'
    )
    rows = "".join(place("lattice", 0, y) for y in range(10, 130, 20))
    compass = zip(SUITS, (0, 12.5, -12.5, 0), (-12, 0, 0, 12), strict=True)
    suits = "".join(place(f"pip-{suit}", x, y, 0.14) for suit, x, y in compass)
    return (
        f'{row}\n<g id="back"><rect width="100" height="140" rx="8" fill="{BURGUNDY}"/>{rows}'
        f'<g fill="none" stroke="{GOLD}">'
        '<rect x="5.5" y="5.5" width="89" height="129" rx="4" stroke-width="2"/>'
        '<path d="M10 10h80v120H10z" stroke-width=".8"/></g>'
        f'<g transform="translate(50 70)scale(.85)" fill="{GOLD}">'
        f'<circle r="35" fill="{BURGUNDY}" stroke="{GOLD}" stroke-width="1.2"/>'
        f'<use href="#rosette"/>{suits}</g></g>'
    )


def sprite() -> str:
    shapes = re.sub(r"<!--.*?-->|</?svg.*?>", "", (SOURCE / "shapes.svg").read_text())
    parts = [*shapes.splitlines(), rosette(), back(), *(face(rank, suit) for suit in SUITS for rank in RANKS)]
    body = "\n".join(filter(None, parts))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg">\n<!-- Made by art/build.py. -->\n'
        f"<defs>\n{body}\n</defs>\n</svg>\n"
    )


if __name__ == "__main__":
    (OUTPUT / "cards.svg").write_text(sprite())
