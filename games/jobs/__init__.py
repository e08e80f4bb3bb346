"""Work that falls due with no request behind it."""
