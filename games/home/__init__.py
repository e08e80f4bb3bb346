"""The home page: what needs an answer, the tables in view, a row for each opponent, and results."""
