import tempfile
import tracemalloc
from io import BytesIO

import pytest
from python_calamine import CalamineWorkbook

from games.models import Game
from ginricky.lib import exports, workbooks
from tests.servers import PROJECT
from tests.support import downloaded, lost_game, pay

NOTES = [
    "=2+3",
    "{=SUM(A1:A2)}",
    "paid; +2 tip",
    "@home",
    "-4.20",
    "007",
    "1/2",
    "TRUE",
    'Zoë, "李"\nand a second line',
    "https://example.com/",
    "<r><t>rich</t></r>",
    "_x0041_ & a\ttab",
]


def fetch(client, address):
    response = client.get(address)
    assert response["Content-Type"] == workbooks.CONTENT_TYPE
    assert ".xlsx" in response["Content-Disposition"]
    return b"".join(response.streaming_content)


def sheets_in(workbook):
    """Returns each sheet's rows, as read by a library that had no part in writing them."""
    book = CalamineWorkbook.from_filelike(BytesIO(workbook))
    return [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]


def records(workbook):
    ((headings, *rows),) = sheets_in(workbook)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_a_statement_has_notes_as_typed_and_amounts_as_numbers(ann, bob, client_of):
    lost_game(ann, bob, cents_per_point=42)
    for cents, note in enumerate(NOTES, 1):
        pay(ann, bob, cents, note=note)
    address = f"/balances/{bob.pk}/statement.xlsx"
    game, *payments = records(fetch(client_of(ann), address))
    assert (game["Amount (USD)"], game["Note"]) == (-4.2, "")
    assert [line["Note"] for line in payments] == NOTES
    assert payments[-1]["Balance (USD)"] == -3.42
    markup = downloaded(client_of(ann).get(address))
    assert "<f" not in markup
    assert "<hyperlink" not in markup


def test_history_has_real_times_in_the_players_zone_and_follows_the_filter(ann, bob, client_of):
    lost_game(ann, bob), lost_game(bob, ann)
    Game.objects.update(ended_at="2026-03-01T23:00:05.7Z")
    client = client_of(ann)
    client.cookies["tz"] = "Asia/Tokyo"
    (game,) = records(fetch(client, "/history/games.xlsx?result=won"))
    assert game["Time (Asia/Tokyo)"].isoformat() == "2026-03-02T08:00:05"
    assert (game["Points"], game["Amount (USD)"]) == (10, 2.5)
    assert game["Corrected"] is False
    assert [series["Result"] for series in records(fetch(client, "/history/series.xlsx"))] == ["lost", "won"]
    assert records(fetch(client, "/history/games.xlsx?result=none")) == []


def test_rows_that_a_sheet_cannot_hold_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(workbooks, "_ROWS_UNDER_HEADINGS", 2)
    list(workbooks.write_in_steps(file := BytesIO(), ["N"], [[1], [2], [3], [4]]))
    assert sheets_in(file.getvalue()) == [[["N"], [1], [2]], [["N"], [3], [4]]]


def test_memory_does_not_grow_with_the_rows():
    def peak(rows):
        table = exports.Export({"note": lambda row: f"{row} " * 200}, range(rows))
        tracemalloc.start()
        try:
            assert sum(map(len, exports.table_response("notes", "xlsx", table)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2200) < peak(200) + 500_000  # the further notes alone are about 2 MB


def test_a_failure_leaves_no_file_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        list(workbooks.write_in_steps(BytesIO(), ["N"], ([1 / number] for number in (1, 0))))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "guarded"), [("=2+3", "⇥=2+3"), ("007", "⇥007"), ("paid; +2 tip", "paid;⇥ +2 tip")]
)
def test_the_docs_show_what_the_csv_does_to_a_note(typed, guarded):
    assert exports.as_text_cell(typed) == guarded.replace("⇥", "\t")
    assert f"`{guarded}`" in (PROJECT / "docs/money-and-disputes.md").read_text()
