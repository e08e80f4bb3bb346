"""The thread between two players, and muting and blocking."""
