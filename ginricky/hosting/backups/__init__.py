"""One backup format for SQLite and PostgreSQL. It knows no model: tables come from the migrations."""


class BackupError(SystemExit):
    """Ends the command with its message."""
