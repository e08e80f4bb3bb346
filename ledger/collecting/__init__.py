"""Getting paid: how a player likes to be, and reminding those who owe them."""
