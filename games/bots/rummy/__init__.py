"""The computer players of Deal Rummy. docs/computer-players.md has their methods and strength."""

from games.bots.advice import Analyst, Bots, Unit
from games.bots.rummy.coach import grade, hint, review
from games.bots.rummy.expert import expert
from games.bots.rummy.reader import WEIGHTS
from games.bots.rummy.simple import easy, medium
from games.bots.rummy.worth import WORTH_WEIGHTS, worths

_ANALYST = Analyst(Unit.CHANCE, grade, worths, weights=(WEIGHTS, WORTH_WEIGHTS), revision=1)
BOTS = Bots({"easy": easy, "medium": medium, "expert": expert}, hint, review, _ANALYST)
