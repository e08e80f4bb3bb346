"""Open pages: the socket, its protocol, and catching up."""
