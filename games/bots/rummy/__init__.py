"""The computer players of Deal Rummy. docs/computer-players.md has their methods and strength."""

from games.bots.advice import Bots
from games.bots.rummy.coach import hint, review
from games.bots.rummy.expert import expert
from games.bots.rummy.simple import easy, medium

BOTS = Bots(players={"easy": easy, "medium": medium, "expert": expert}, hint=hint, review=review)
