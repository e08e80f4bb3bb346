"""The inbox, and its delivery by mail."""
