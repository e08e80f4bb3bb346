"""Spreadsheets in Excel's format, where a cell has a type, and so text needs no guard."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ROWS_UNDER_HEADINGS = 1_048_575  # all that a sheet can hold
_ROWS_A_STEP = 200
_COLUMN_WIDTH = 20  # a narrower one shows a time as ####


def write_in_steps(
    file: IO[bytes], headings: Sequence[str], rows: Iterable[Iterable[object]]
) -> Iterator[None]:
    """One row is in memory at a time. A Decimal is shown as money, and a datetime must have no zone."""
    from xlsxwriter import Workbook  # few processes ever need it

    with (
        TemporaryDirectory(prefix="ginricky-workbook-") as scratch,
        Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        formats = {
            Decimal: book.add_format({"num_format": "#,##0.00"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        sheet = _new_sheet(book, headings)
        for index, row in enumerate(rows):
            if index and index % _ROWS_UNDER_HEADINGS == 0:
                sheet = _new_sheet(book, headings)
            for column, value in enumerate(row):
                # The library's general method would make formulas and links of some text.
                put = sheet.write_string if value and isinstance(value, str) else sheet.write
                put(index % _ROWS_UNDER_HEADINGS + 1, column, value, formats.get(type(value)))
            if index % _ROWS_A_STEP == 0:
                yield


def _new_sheet(book: Any, headings: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    for column, heading in enumerate(headings):
        sheet.set_column(column, column, max(_COLUMN_WIDTH, len(heading) + 2))
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
    return sheet
