def counted(number: int, noun: str) -> str:
    """Returns "1 point", or "1,250 points"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
