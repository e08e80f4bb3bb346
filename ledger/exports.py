"""Downloads that are written as they are sent, so their size costs no memory."""

import csv
import io
import re
import unicodedata
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import chain
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

CHUNK_CHARACTERS = 32 * 1024
BATCH_ROWS = 500
Row = TypeVar("Row", bound=Model)

_FORMULA = "=+\\-@＝＋－＠"
# Where the list separator is a semicolon, a spreadsheet starts cells in the middle of our quoted ones.
_INNER_FORMULA = re.compile(rf'(?<=[;\r\n])(?=[ "]*[{_FORMULA}])')
_SPECIAL_START = re.compile(rf"\s*[{_FORMULA}'#]|(true|false)$", re.IGNORECASE)
_WORDS_IN_VALUES = re.compile(
    r"(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*|[ap]m|[et]", re.IGNORECASE
)
_encode = DjangoJSONEncoder(ensure_ascii=False).encode


class Download(StreamingHttpResponse):
    """Any text, as a file. `pieces` may query the database."""

    def __init__(self, pieces: Iterable[str], *, filename: str, content_type: str) -> None:
        super().__init__(_in_chunks(pieces), content_type=content_type)
        self["Content-Disposition"] = content_disposition_header(True, _safe_filename(filename)) or ""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # Under ASGI, Django would gather a plain iterator into a list before sending any of it.
        chunks = iter(self)
        while chunk := await sync_to_async(lambda: next(chunks, b""))():
            yield chunk


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Download:
    """`name`.csv. Strings stay text; give numbers as int or Decimal, and times as datetime."""
    # The player's zone is active now, but no longer when the rows are read.
    lines = _csv_lines(chain([header], rows), timezone.get_current_timezone())
    return Download(chain(["\ufeff"], lines), filename=f"{name}.csv", content_type="text/csv; charset=utf-8")


def json_response(name: str, document: object) -> Download:
    """`name`.json. An iterator, as the document or as a value in its dicts, is streamed as an array."""
    pieces = chain(_json_pieces(document), ["\n"])
    return Download(pieces, filename=f"{name}.json", content_type="application/json")


def in_batches(rows: QuerySet[Row]) -> Iterator[Row]:
    """Every row by rising id, with no cursor left open while the client reads."""
    rows = rows.order_by("pk")
    batch = list(rows[:BATCH_ROWS])
    while batch:
        yield from batch
        batch = list(rows.filter(pk__gt=batch[-1].pk)[:BATCH_ROWS]) if len(batch) == BATCH_ROWS else []


def as_text_cell(text: str) -> str:
    """A tab stops a spreadsheet from reading a formula, number or date. An apostrophe would show."""
    text = _INNER_FORMULA.sub("\t", text)
    rest = _WORDS_IN_VALUES.sub("", text)
    looks_like_a_value = any(map(str.isdigit, rest)) and not any(map(str.isalpha, rest))
    return f"\t{text}" if looks_like_a_value or _SPECIAL_START.match(text) else text


def _csv_lines(rows: Iterable[Sequence[object]], zone: tzinfo) -> Iterator[str]:
    def cell(value: object) -> object:
        if isinstance(value, datetime):
            return f"{value.astimezone(zone):%Y-%m-%d %H:%M:%S}"
        return as_text_cell(value) if isinstance(value, str) else value

    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(cell, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _json_pieces(value: Any) -> Iterator[str]:
    if isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield ",\n" if index else "\n"
            yield from _json_pieces(item)
        yield "\n]"
    elif isinstance(value, Mapping) and any(isinstance(part, Iterator | Mapping) for part in value.values()):
        for index, (key, part) in enumerate(value.items()):
            yield f"{', ' if index else '{'}{_encode(str(key))}: "
            yield from _json_pieces(part)
        yield "}"
    else:
        yield _encode(value)


def _in_chunks(pieces: Iterable[str]) -> Iterator[str]:
    chunk = ""
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    if chunk:
        yield chunk


def _safe_filename(filename: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "._" else " " for c in filename)
    return "-".join("".join(kept).split()).lstrip(".")
