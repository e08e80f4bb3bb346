"""Scripts that make the computer players' weights. They are not part of the installed site."""
