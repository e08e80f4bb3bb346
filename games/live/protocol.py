"""What a page sends, as JSON over its socket or by post, and the HTML that it gets back."""

from contextlib import suppress
from typing import Annotated, Literal

from django.http import Http404
from django.template.loader import render_to_string
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from games.live.status import catch_up
from games.selectors import table_for
from games.services.play import submit_move
from games.services.seats import arrange
from ginricky.lib import limits
from ginricky.lib.refusals import Refused, TooFast

Number = Annotated[int, Field(ge=0, lt=2**63)]


class MoveMessage(BaseModel):
    type: Literal["move"]
    game: Number
    version: Number
    move: Annotated[str, Field(max_length=100)]
    stop_series: bool = False

    def answer(self, player_id: int) -> str:
        return submit_move(
            player_id=player_id,
            game_id=self.game,
            version=self.version,
            text=self.move,
            stop_series=self.stop_series,
        ).html


class ArrangeMessage(BaseModel):
    type: Literal["arrange"]
    game: Number
    order: Annotated[str, Field(max_length=100)]

    def answer(self, player_id: int) -> str:
        return arrange(player_id=player_id, game_id=self.game, order=self.order).html


class SyncMessage(BaseModel):
    type: Literal["sync"]
    tables: Annotated[dict[Number, Number], Field(max_length=2 * limits.OPEN_GAMES)] = {}  # versions, by game
    all: bool = False

    def answer(self, player_id: int) -> str:
        return catch_up(player_id, self.tables, wants_all=self.all)


Message = MoveMessage | ArrangeMessage | SyncMessage
_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def read(source: str | bytes | dict) -> Message:
    try:
        return (
            _MESSAGES.validate_python(source) if isinstance(source, dict) else _MESSAGES.validate_json(source)
        )
    except ValidationError as error:
        first = error.errors()[0]
        cause = (
            f"its {first['loc'][1]} is missing or wrong" if len(first["loc"]) > 1 else "it is not a message"
        )
        raise Refused(f"The site could not read that: {cause}.") from None


def respond(player_id: int, text: str) -> str:
    """A refusal is answered with its words, and with the table as it now stands."""
    game_id = None
    try:
        message = read(text)
        game_id = getattr(message, "game", None)
        return message.answer(player_id)
    except Http404:
        return refusal_html("There is no such game of yours.", game_id)
    except Refused as refusal:
        if game_id is not None and not isinstance(refusal, TooFast):
            with suppress(Http404):
                return refusal_html(str(refusal), game_id) + table_for(player_id, game_id).html
        return refusal_html(str(refusal), game_id)


def refusal_html(text: str, game_id: int | None = None) -> str:
    return render_to_string("live/refusal.html", {"text": text, "game_id": game_id})
