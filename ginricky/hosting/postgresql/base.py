"""Django's PostgreSQL backend, quick to fail in an outage and quick to recover from one.

Left alone, the pool makes every caller wait out its whole timeout while the database is down, hides the
cause, and afterwards sleeps between the dead connections that it finds.
"""

from typing import Any

import psycopg
from django.db.backends.postgresql import base

_known_to_answer: set[str] = set()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        if not (pool := self.pool):  # type: ignore[attr-defined]
            return super().get_new_connection(conn_params)
        if self.alias in _known_to_answer:
            connection = None
            try:
                connection = super().get_new_connection(conn_params)
                pool.check_connection(connection)
                return connection
            except psycopg.OperationalError:
                _known_to_answer.discard(self.alias)
                if connection is None:
                    raise
                pool.putconn(connection)
        psycopg.connect(**conn_params).close()  # fails at once, and says why
        if not pool.closed:
            pool.check()
        _known_to_answer.add(self.alias)
        return super().get_new_connection(conn_params)
