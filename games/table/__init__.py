"""A seat's table, its words and its drawing."""
