"""The Gin Ricky computer players."""

from games.bots.advice import Analyst, Bots, Unit
from games.bots.ricky.coach import grade, hint, review
from games.bots.ricky.expert import expert
from games.bots.ricky.network import WEIGHTS
from games.bots.ricky.worth import WORTH_WEIGHTS, worths
from games.bots.ricky.yardsticks import easy, medium

_ANALYST = Analyst(Unit.POINTS, grade, worths, weights=(WEIGHTS, WORTH_WEIGHTS), revision=1)
BOTS = Bots({"easy": easy, "medium": medium, "expert": expert}, hint, review, _ANALYST)
