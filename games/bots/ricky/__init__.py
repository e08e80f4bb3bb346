"""The Gin Ricky computer players."""

from games.bots.advice import Bots
from games.bots.ricky.coach import hint, review
from games.bots.ricky.expert import expert
from games.bots.ricky.yardsticks import easy, medium

BOTS = Bots({"easy": easy, "medium": medium, "expert": expert}, hint, review)
