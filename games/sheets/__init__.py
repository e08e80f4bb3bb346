"""Series played with real cards: the score pad, and confirming a sheet."""
