import pytest
from django.db import IntegrityError, connection, transaction

from tests.support import lose, open_games, pay, start_series

TABLES = ["ledger_entry", "ledger_score", "ledger_paymentstep", "games_loggedmove"]
OVERWRITE = {
    "sqlite": "INSERT OR REPLACE INTO {0} SELECT * FROM {0}",
    "postgresql": "SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE {0} CASCADE",
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "change", ["UPDATE {0} SET id = id", "DELETE FROM {0}", OVERWRITE[connection.vendor]]
)
def test_the_database_refuses_to_change_what_is_booked(ann, bob, table, change):
    lose(open_games(start_series(ann, bob, cents_per_point=1))[0], ann)
    pay(ann, bob, 1)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(change.format(table))
