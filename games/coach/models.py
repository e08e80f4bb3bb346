import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from games.models import Game


class Analysis(models.Model):
    """A finished game as it was played, whatever a ruling has made of it since."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        IMPOSSIBLE = "impossible"  # its log does not replay to its result

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="analysis")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    due_at = models.DateTimeField(null=True)  # emptied when somebody looks, which puts it first
    version = models.CharField(max_length=16, blank=True)  # of the weights
    # Both as games.coach.worker makes them. A variant with no analyst has remarks but no figures.
    figures = models.JSONField(null=True)
    remarks = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(status="waiting"), name="analysis_queue")]


class SeatFigures(models.Model):
    """One player's side of an analysis, for adding up. All are net points: a deal won is 1, and lost -1."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="seat_figures", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    opponent = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    result = models.SmallIntegerField()  # as played
    luck = models.FloatField()
    given_away = models.FloatField()
    opponent_given_away = models.FloatField()
    mistakes = models.PositiveSmallIntegerField()
    cost_of_mistakes = models.FloatField()  # the rest of `given_away` is slips too small to remark on

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="seat_is_analysed_once")]
        indexes = [models.Index(fields=["player", "opponent"])]


class Exercise(models.Model):
    """A position that a player practises: before a mistake of theirs or, with no game, the computer's."""

    player = models.ForeignKey(User, models.CASCADE, related_name="exercises", db_index=False)
    variant = models.CharField(max_length=20)
    game = models.ForeignKey(Game, models.PROTECT, related_name="+", null=True, db_index=False)
    number = models.PositiveIntegerField()  # of the move, or of the position in positions.json
    kind = models.CharField(max_length=20, blank=True)  # a games.bots.mistakes.Kind
    cost = models.FloatField(default=0)  # in net points
    due_at = models.DateTimeField(null=True)  # empty once it is learnt
    tried_at = models.DateTimeField(null=True)
    was_missed = models.BooleanField(default=False)  # at the last try

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "game", "number"], name="mistake_is_kept_once"),
            models.UniqueConstraint(
                fields=["player", "variant", "number"], condition=Q(game=None), name="position_is_kept_once"
            ),
        ]


def _new_share_token() -> str:
    return secrets.token_urlsafe(16)


class Share(models.Model):
    """A link that shows a finished game to anyone. Revoking it deletes it."""

    token = models.CharField(max_length=32, unique=True, default=_new_share_token)
    game = models.ForeignKey(Game, models.PROTECT, related_name="shares", db_index=False)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    opponent = models.ForeignKey(User, models.CASCADE, related_name="+")
    names_opponent = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "made_by"], name="game_is_shared_once")]

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])
