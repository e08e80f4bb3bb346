"""Running the site: the server, its start, its logs and its stores."""
