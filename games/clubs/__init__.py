"""Clubs: a group of players, with its standings, leagues and nettings."""
